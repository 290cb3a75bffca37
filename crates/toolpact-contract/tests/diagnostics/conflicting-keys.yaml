tools:
  - name: find
    description: Finds things.
    args:
      a: {description: A., type: string, fields: {}}
      b: {description: B., fields: {}, required: [x]}
      c: {description: C., type: string, clearable: true, default: x}
    parameters: {type: object}
