lints: {missing-description: allow}
tools:
  - name: find
    description: Finds things.
    args:
      a: {type: "string[]"}
      b: {type: "Optional[int]"}
      c: {type: date}
      d: {type: string, options: [a, b]}
      e: {type: string, min: 1}
      f: {type: array, fields: {id: {type: string}}}
  - name: pasted
    description: Has a whole schema.
    args:
      type: object
      properties:
        city: {type: string}
      required: [city]
