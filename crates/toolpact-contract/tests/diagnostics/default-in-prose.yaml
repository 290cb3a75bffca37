tools:
  - name: list_orders
    description: Gives the customer's orders.
    args:
      limit: {type: integer, optional: true, description: Most orders. Defaults to 10.}
      year: {type: integer, optional: true, description: Defaults to the current year.}
