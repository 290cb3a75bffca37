providers: [anthropic]
tools:
  - name: refund
    title: Refund
    description: Pays money back.
    annotations: {destructiveHint: true}
    args:
      cents: {type: integer, minimum: 1, description: How much.}
    approval_mode: conditional
