# Against tools.yaml: `refund` has a lower maximum, another default and no approval; `ask` has a new
# field; the other tools are gone.
name: revised
description: The shop's next tools.
providers: [openai]

tools:
  - name: refund
    description: Pays money back.
    args:
      cents: {type: integer, minimum: 1, maximum: 20000, description: How much.}
      method: {enum: [card, voucher], default: voucher, description: How it is paid.}

  - name: ask
    description: Asks the customer.
    declaration_only: true
    args:
      question: {type: string, minLength: 1, description: What to ask.}
      urgent: {type: boolean, default: false, description: Whether to ring.}
