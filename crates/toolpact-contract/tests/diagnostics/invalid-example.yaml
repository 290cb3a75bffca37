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

  - name: tally
    description: Gives a total.
    args:
      days: {type: integer, maximum: 7, description: How far back.}
      unit: {type: string, description: What to add up.}
    returns: {fields: {total: {type: integer}}}
cases:
  - history:
      - user: Hello.
      - {call: tally, arguments: {days: 1, unit: kg}, result: {total: many}}
    prompt: And last month?
    expect: {tool: tally, arguments: {days: 30}}
