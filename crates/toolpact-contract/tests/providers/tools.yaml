name: support
description: Tools of the order support agent.
providers: [openai, openai-responses, anthropic, gemini, bedrock, ollama, mcp, adaline]

types:
  Status:
    description: Where an order is.
    enum:
      open: Paid and not yet shipped.
      shipped: With the carrier.

x-search: &search
  title: Search orders
  description: Finds the customer's orders. Use it before any refund.
  args:
    query: {type: string, minLength: 1, description: Words from the product name.}
    status: {type: Status, optional: true}
    limit: {type: integer, minimum: 1, maximum: 50, default: 10, description: Most orders to return.}
  returns:
    fields:
      count: {type: integer, description: How many were found.}
  annotations: {readOnlyHint: true}
  examples:
    - prompt: Where are my shoes?
      arguments: {query: shoes}

tools:
  - {<<: *search, name: search}
  - {<<: *search, name: search_strictly, strict: true}
  - {name: ping, description: Answers.}
