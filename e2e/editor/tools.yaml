types:
  State: {enum: [open, closed], description: Where an issue stands.}
  Issue:
    fields:
      title: {type: string, description: One line.}
      state: {type: State}
tools:
  - name: get_issue
    description: Fetches one issue by its number.
    args:
      number: {type: integer, minimum: 1, description: As shown on its page.}
    returns: {type: Issue}
  - name: search_issues
    description: Lists the issues in one state.
    args:
      state: {type: State}
    returns: {type: array, items: {type: Issue}}
