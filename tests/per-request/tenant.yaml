providers: [openai, openai-responses, anthropic, gemini, bedrock, ollama, mcp, adaline]

variables:
  today: {description: The user's date., example: "2026-01-31"}
  projects: {description: The tenant's project keys., example: [WEB, API]}

types:
  Project: {enum_from: projects, description: A project's key.}

tools:
  - name: create_issue
    aliases: [new_issue]
    x-owner: planning
    description: Opens an issue. Today is {{today}}, and {{this}} is no variable.
    lints: {unknown-variable: allow}
    strict: true
    approval_mode: always_require
    max_invocations: 1
    args:
      project: {type: Project, aliases: [key]}
    returns: {fields: {project: {type: Project}}}

  - name: search
    description: Finds issues by their words.
    strict: true
    tags: [reading]
    args:
      query: {type: string, description: "Words, in any of {{ projects }}."}
      project: {type: Project, optional: true}
      also: {type: array, items: {type: Project}, optional: true, description: Further projects.}

  - name: ping
    description: Checks that the server answers.
    tags: [reading]
    provider_options:
      anthropic: {eager_input_streaming: true}
      openai: {function: {x-note: kept}}
