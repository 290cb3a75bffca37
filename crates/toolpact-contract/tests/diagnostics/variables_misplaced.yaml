variables:
  projects: {example: [WEB, API]}
  archived: {example: [OLD]}
types:
  Project: {enum_from: projects, description: A project's key.}
tools:
  - name: create_project
    description: Starts a project.
    args:
      key: {type: string, not: {type: Project}, description: A key that is free.}
  - name: restore_project
    description: Brings a project back.
    args:
      key: {type: Project, enum_from: archived}
