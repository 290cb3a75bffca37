tools:
  - name: find
    description: Finds things.
    args:
      a: !include a.yaml
      b: {description: B., type: number, maximum: .inf}
