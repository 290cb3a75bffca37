tools:
  - name: find
  - description: Has no name.
