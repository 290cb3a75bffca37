lints: {missing-description: allow}
tools:
  - name: store
    description: Stores a value.
    parameters:
      type: object
      properties:
        payload: true
