tools:
  - name: find
    description: Finds things.
    args:
      a: {description: A., type: integer, enum: [1, two]}
      b: {description: B., type: array, items: {}, enum: [red]}
