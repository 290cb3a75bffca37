types:
  Status: {enum: [open]}
tools:
  - name: find
    description: Finds things.
    args:
      a: {type: Statsu}
      b: {type: float}
      c: {type: Zebra}
