description: Tools that a customer seldom needs, so the model must search for them.
providers: [openai]
defer_loading: true

variables:
  addresses: {description: The names of the customer's saved addresses., example: [Home, Work]}

tools:
  - name: set_default_address
    description: Chooses the saved address to which new orders are delivered.
    args:
      address: {enum_from: addresses, description: One of the customer's saved addresses.}

  - name: stop_newsletter
    description: Ends the customer's subscription to the shop's emails.
