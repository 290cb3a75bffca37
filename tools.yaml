name: support
description: Tools of a shop's order support agent. They act on the signed-in customer's orders only.
providers: [openai, anthropic, mcp]
strict: true
x-rust-derive: [Eq, Default]
outputs: [Resolution]

errors:
  no_such_order: "This customer has no order {{id}}."
  wrong_status: "{{id}} is {{found}}, and this needs it to be {{needed}}."
  not_in_order: "The order does not hold {{quantity}} of {{sku}}."
  refund_too_large: "Only {{cents}} cents can still be paid back."

types:
  OrderId:
    type: string
    pattern: "^ORD-[0-9]{6}$"
    description: Order number, such as ORD-000101.
    x-rust-newtype: true
  Status:
    description: Where an order is.
    enum:
      open: Paid and not yet shipped.
      shipped: With the carrier.
      delivered: With the customer.
      cancelled: Stopped before shipping, and paid back.
    x-rust-type: crate::Status
  Item:
    description: A product and how many of it.
    fields:
      sku: {type: string, minLength: 1, description: Product code from the order.}
      quantity: {type: integer, minimum: 1, maximum: 99, default: 1, x-rust-type: u8, description: How many.}
  Order:
    fields:
      id: {type: OrderId}
      status: {type: Status}
      placed_on: {type: string, format: date, description: Day of purchase.}
      summary: {type: string, description: "What was bought, in words."}
      items: {type: array, items: {type: Item}, description: What the customer has not sent back.}
      refundable_cents: {type: integer, x-rust-type: u32, description: What can still be paid back.}
      delivery: {type: string, description: Where it goes.}
  Resolution:
    description: How the conversation ended, for the shop's records.
    fields:
      outcome: {enum: [solved, needs_person], description: Whether anything is left to do.}
      summary: {type: string, description: "What was done, in one sentence."}

tools:
  - name: search_orders
    description: Finds the customer's orders, newest first. Use it before any refund.
    args:
      query: {type: string, minLength: 1, optional: true, description: Words from the product name.}
      status: {type: Status, optional: true}
      placed_after: {type: string, format: date, optional: true, description: Only orders placed after this day.}
      limit: {type: integer, minimum: 1, maximum: 50, default: 10, x-rust-type: usize, description: Most orders to return.}
    returns: {type: array, items: {type: Order}}
    annotations: {readOnlyHint: true}
    timeout: 5s
    max_result: {bytes: 8000, hint: Narrow the search by date.}
    tags: [read]
    examples:
      - prompt: Where are my running shoes?
        arguments: {query: running shoes}
        result:
          - &shoes
            id: ORD-000102
            status: shipped
            placed_on: 2026-10-14
            summary: Trail running shoes
            items: [{sku: SHOE-42, quantity: 1}]
            refundable_cents: 12900
            delivery: The account's address

  - name: get_return_policy
    description: Gives the shop's rules for sending goods back. Quote them instead of guessing.
    sync: true
    annotations: {readOnlyHint: true}
    tags: [read]
    examples:
      - prompt: How long do I have to return something?
        arguments: {}
        result: Unworn goods can be returned free of charge within 30 days of delivery.

  - name: change_delivery
    description: Sends an open order somewhere else. It fails once the order has shipped.
    args:
      order_id: {type: OrderId}
      destination:
        description: Where the order should go.
        oneOf:
          - fields:
              kind: {const: home, description: To a street address.}
              address:
                description: The whole address.
                fields:
                  street: {type: string, minLength: 1, description: Street and number.}
                  city: {type: string, minLength: 1, description: Town or city.}
                  postcode: {type: string, maxLength: 12, description: Postal code.}
          - fields:
              kind: {const: locker, description: To a parcel locker.}
              locker_number: {type: integer, minimum: 100, maximum: 999, description: The number on the locker.}
    returns: {type: Order}
    annotations: {idempotentHint: true}

  - name: start_return
    description: Books the return of goods from a delivered order, and gives the label's code. It pays nothing back.
    strict: false
    args:
      order_id: {type: OrderId}
      items: {type: array, items: {type: Item}, minItems: 1, maxItems: 20, description: What comes back.}
    max_invocation_exceptions: 3

  - name: refund_order
    description: Pays money back to the original payment method. Large amounts wait for a supervisor.
    args:
      order_id: {type: OrderId}
      amount_cents: {type: integer, minimum: 1, maximum: 100000, x-rust-type: u32, description: "How much to pay back, in cents."}
      reason:
        description: Why the customer gets it.
        enum: [damaged, late, returned, goodwill]
    returns:
      fields:
        refund_id: {type: string, description: The reference on the customer's statement.}
        refundable_cents: {type: integer, x-rust-type: u32, description: What can still be paid back.}
    annotations: {destructiveHint: true}
    approval_mode: conditional
    approval_message: "Pay back {{amount_cents}} cents on {{order_id}}?"
    max_invocations: 2
    examples:
      - prompt: Order ORD-000102 came a week late. Please give me 5 euros back.
        arguments: {order_id: ORD-000102, amount_cents: 500, reason: late}

  - name: cancel_order
    description: Stops an open order and pays all of it back. This cannot be undone.
    args:
      order_id: {type: OrderId}
    returns: {type: Order}
    annotations: {destructiveHint: true}
    approval_mode: always_require
    approval_message: "Cancel {{order_id}} and pay all of it back?"
    examples:
      - prompt: Cancel ORD-000103, please.
        arguments: {order_id: ORD-000103}

  - name: ask_customer
    description: Shows the customer a question with buttons, and waits for their pick.
    declaration_only: true
    args:
      question: {type: string, minLength: 1, maxLength: 200, description: What to ask.}
      choices: {type: array, items: {type: string}, minItems: 2, maxItems: 5, description: The buttons' labels.}
    returns:
      fields:
        choice: {type: string, description: The label that was picked.}

cases:
  - history:
      - user: Where are my running shoes?
      - {call: search_orders, arguments: {query: running shoes}, result: [*shoes]}
      - assistant: They are with the carrier, and should have come last week.
    prompt: That is too late. I want 10 euros back.
    expect: {tool: refund_order, arguments: {order_id: ORD-000102, amount_cents: 1000}}
