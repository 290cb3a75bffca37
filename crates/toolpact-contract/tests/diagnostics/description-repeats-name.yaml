tools:
  - name: get_orders
    description: Gets the orders.
    args:
      userId: {type: string, description: User ID}
      city: {type: string, description: The city's name.}
