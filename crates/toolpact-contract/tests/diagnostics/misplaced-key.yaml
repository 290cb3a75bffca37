tools:
  - name: find
    description: Finds things.
    args:
      a: {description: A., type: array, items: {type: string, optional: true}}
      b: {description: B., type: string, optional: false, clearable: true}
      c: {description: C., required: [x], properties: {x: {description: X., optional: true}}}
