lints: {missing-description: allow}
tools:
  - name: find
    description: Finds things.
    args:
      a: {type: integer, minimum: 10, maximum: 1}
      b: {type: integer, exclusiveMinimum: 0, exclusiveMaximum: 1}
      c: {type: string, enum: []}
      d: {enum: [open, paid], maxLength: 2}
