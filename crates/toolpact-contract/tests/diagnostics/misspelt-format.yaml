lints: {missing-description: allow}
tools:
  - name: find
    description: Finds things.
    args:
      a: {type: string, format: datetime}
      b: {type: string, format: url}
