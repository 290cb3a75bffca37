strict: true
tools:
  - name: search
    description: Finds notes.
    parameters:
      type: object
      properties:
        query: {type: string, description: Words to find.}
      additionalProperties: true
