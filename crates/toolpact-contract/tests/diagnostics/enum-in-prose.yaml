tools:
  - name: list_orders
    description: Gives the customer's orders.
    args:
      sort: {type: string, description: "The direction, one of asc or desc."}
      states: {type: array, items: {type: string}, description: "Each can be 'open' or 'shipped'."}
      colour: {type: string, description: "A colour such as 'red' or 'blue'."}
