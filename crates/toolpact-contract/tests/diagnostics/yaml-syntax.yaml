tools:
  - name: find
    description: Note: finds things.
