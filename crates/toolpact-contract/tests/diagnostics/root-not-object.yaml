tools:
  - name: find
    description: Finds things.
    parameters: {properties: {}}
  - name: count
    description: Counts.
    parameters: {type: string}
