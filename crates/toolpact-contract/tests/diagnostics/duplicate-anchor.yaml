# &text in a comment is no anchor
tools:
  - name: find
    description: Finds things.
    args:
      a: &text {type: string, description: R&D and R&D.}
      b: &text {type: integer, description: B.}
      c: *text
