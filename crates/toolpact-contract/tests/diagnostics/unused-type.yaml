types:
  Id: {type: string, description: Order number.}
  Order: {fields: {id: {type: Id}}}
  Category: {fields: {children: {type: array, items: {type: Category}}}}
tools:
  - name: last_order
    description: Gives the newest order.
    returns: {type: Order}
