tools:
  - name: find
    description: Finds things.
    args:
      a: {<<: text, description: A.}
