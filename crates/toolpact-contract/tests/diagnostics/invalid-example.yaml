tools:
  - name: find
    description: Finds things.
    args:
      n: {description: N., type: integer, examples: [1, x]}
  - name: count
    description: Counts.
    args:
      limit: {description: Limit., type: integer}
    examples:
      - arguments: {limit: "5"}
      - prompt: Count them.
