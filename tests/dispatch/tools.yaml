name: shop
description: A shop's tools.
providers: [openai, openai-responses, anthropic, gemini, bedrock, mcp]

tools:
  - name: lookup
    description: Finds an order.
    args:
      order: {type: integer, minimum: 1, description: Order number.}
    returns:
      fields:
        total: {type: integer, minimum: 0, description: Price in cents.}
    tags: [read]

  - name: rules
    description: Gives the shop's rules.
    sync: true
    tags: [read]

  - name: refund
    description: Pays money back.
    args:
      cents: {type: integer, minimum: 1, maximum: 100000, description: How much.}
      method: {enum: [card, voucher], default: card, description: How it is paid.}
    approval_mode: conditional
    max_invocations: 2

  - name: cancel
    description: Stops an order.
    args:
      order: {type: integer, minimum: 1, description: Order number.}
    approval_mode: always_require

  - name: ship
    description: Books a carrier.
    max_invocation_exceptions: 2
    timeout: 50ms

  - name: ask
    description: Asks the customer.
    declaration_only: true
    args:
      question: {type: string, minLength: 1, description: What to ask.}
    returns:
      fields:
        choice: {enum: [keep, return], description: The pick.}
    max_invocations: 3
    max_invocation_exceptions: 1

  - name: open_till
    description: Opens the till in the customer's shop.
    declaration_only: true
    approval_mode: always_require
