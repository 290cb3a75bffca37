lints: {missing-description: allow}
tools:
  - name: find
    description: Finds things.
    args:
      a: {type: string, pattern: "/^[a-z]+$/"}
      b: {type: string, pattern: "/[a-z]+/i"}
