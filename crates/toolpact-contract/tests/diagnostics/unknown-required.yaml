lints: {missing-description: allow}
tools:
  - name: find
    description: Finds things.
    args:
      place:
        type: object
        properties:
          city: {type: string}
        required: [citty, zip]
