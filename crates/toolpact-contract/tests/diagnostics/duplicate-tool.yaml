tools:
  - name: find
    description: Finds things.
  - name: find
    description: Finds more.
