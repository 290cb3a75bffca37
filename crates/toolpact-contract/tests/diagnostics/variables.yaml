variables:
  today: {example: "2026-01-31"}
  projects: {example: [WEB]}
  teams: {description: Who can be asked.}
tools:
  - name: create_issue
    description: Opens an issue.
    args:
      project: {enum_from: project, description: Where it belongs.}
      day: {enum_from: today, description: When it is due.}
      copies: {type: array, items: {enum_from: projects}, default: [WEB], description: Where else.}
      count: {type: integer, enum_from: projects, description: How many.}
