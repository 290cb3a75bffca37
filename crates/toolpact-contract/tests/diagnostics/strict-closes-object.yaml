strict: true
tools:
  - name: search
    description: Searches.
    parameters:
      type: object
      properties:
        query: {type: string, description: Words to find.}
      additionalProperties: true
