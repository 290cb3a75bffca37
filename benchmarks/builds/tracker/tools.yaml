providers: [mcp]

types:
  IssueId: {type: integer, x-rust-type: u64, description: The issue's number.}
  Priority: {enum: [low, normal, high], x-rust-type: crate::domain::Priority, description: How urgent it is.}
  State: {enum: [open, closed], x-rust-type: crate::domain::State, description: Whether work remains.}
  Link: {type: string, format: uri, x-rust-type: url::Url, description: A web page.}
  Issue:
    x-rust-type: crate::domain::Issue
    fields:
      id: {type: IssueId}
      title: {type: string}
      priority: {type: Priority}
      state: {type: State}
      assignee: {type: string, nullable: true}
      minutes: {type: integer, x-rust-type: u32}
      links: {type: array, items: {type: Link}}

tools:
  - name: create_issue
    description: Opens a new issue.
    args:
      title: {type: string, minLength: 1, description: One line about it.}
      priority: {type: Priority, default: normal}
    returns: {type: Issue}

  - name: search_issues
    description: Finds issues by their titles.
    args:
      query: {type: string, description: Words from the title.}
      state: {type: State, optional: true}
      limit: {type: integer, maximum: 50, default: 10, x-rust-type: usize, description: Most matches.}
    returns:
      fields:
        issues: {type: array, items: {type: Issue}}

  - name: get_issue
    description: Gives one issue with its time and links.
    args:
      id: {type: IssueId}
    returns: {type: Issue}

  - name: set_priority
    description: Changes how urgent an issue is.
    args:
      id: {type: IssueId}
      priority: {type: Priority}
    returns: {type: Issue}

  - name: set_state
    description: Closes an issue, or opens it again.
    args:
      id: {type: IssueId}
      state: {type: State}
    returns: {type: Issue}

  - name: assign
    description: Hands an issue to a person, or to nobody.
    args:
      id: {type: IssueId}
      assignee: {type: string, nullable: true, description: A user name.}
    returns: {type: Issue}

  - name: log_time
    description: Records time that was spent on an issue.
    args:
      id: {type: IssueId}
      minutes: {type: integer, minimum: 1, x-rust-type: u32, description: Time spent.}
    returns: {type: Issue}

  - name: add_link
    description: Attaches a web page to an issue.
    args:
      id: {type: IssueId}
      link: {type: Link}
    returns: {type: Issue}
