tools:
  - name: find
    description: {{text}}
