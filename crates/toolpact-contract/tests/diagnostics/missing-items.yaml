tools:
  - name: find
    description: Finds things.
    args:
      ids: {type: array, description: Ids.}
