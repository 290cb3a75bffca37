lints: {missing-description: allow}
types:
  Count: {type: integer}
tools:
  - name: find
    description: Finds things.
    args:
      a: {type: string, maximum: 10}
      b: {type: array, items: {type: string}, maxLength: 5}
      c: {type: array, items: {type: string}, format: email}
      d: {type: Count, pattern: "^[0-9]+$"}
