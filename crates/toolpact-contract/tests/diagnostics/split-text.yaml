tools:
  - name: find
    description: Finds things.
    args:
      city: {type: string, description: City, e.g. Paris, or Rome}
