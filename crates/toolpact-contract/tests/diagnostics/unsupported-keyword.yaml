tools:
  - name: find
    description: Finds things.
    parameters: {type: object, unevaluatedProperties: false}
