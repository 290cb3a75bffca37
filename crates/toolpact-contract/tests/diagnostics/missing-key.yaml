tools:
  - name: find
  - description: Has no name.

cases:
  - prompt: Hello
    expect:
      tool:
