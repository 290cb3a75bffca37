tools:
  - name: search_orders
    description: Searches the customer's orders by product name, newest first.
  - name: search_returns
    description: Searches the customer's returns by product name, newest first.
  - name: find_orders
    description: Finds a customer's past orders by product name, newest first.
