description: Tools for {{today}}.
variables:
  today: {example: "2026-01-31"}
tools:
  - name: remind
    description: Sets a reminder. Today is {{Today}}, and {{mustache}} is meant as written.
