types:
  Loop: {description: Loop., type: Loop}
  Id: {description: Id., type: string, minLength: -1}
tools:
  - name: find
    description: Finds things.
    args:
      a: {type: Id}
      b: {type: [Id, integer]}
      c: {description: C., $ref: "#/$defs/Gone"}
      d: {description: D., type: string, pattern: "("}
