tool_search: {name: find, limit: 0}
tools:
  - name: find
    description: Looks an order up.
    defer_loading: true
  - name: refund
    description: Pays an order back.
    provider_options:
      antropic: {}
      anthropic: {strict: true}
      openai: {function: {name: other}}
