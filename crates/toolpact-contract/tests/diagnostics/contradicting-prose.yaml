tools:
  - name: search
    description: Finds orders.
    args:
      limit: {type: integer, maximum: 50, description: How many orders (at most 100).}
