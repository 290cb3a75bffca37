types:
  Size: {description: Size., type: integer, minimum: 1, default: 0}
tools:
  - name: find
    description: Finds things.
    args:
      a: {type: Size}
      b: {type: Size}
      c: {description: C., enum: [red, green], default: blue}
