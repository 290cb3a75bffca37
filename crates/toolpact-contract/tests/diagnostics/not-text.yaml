tools:
  - name: refund
    description: Pays an order back.
    approval_mode: true
    args:
      cents: {type: integer, maximum: 1,000, description: How much.}
