providers: [anthropic]
tools:
  - name: stop_newsletter
    description: Ends the customer's subscription.
    defer_loading: true
    provider_options:
      anthropic: {cache_control: {type: ephemeral}}
