tools:
  - name: refund
    description: |
      Pays an order back.
      timeout: how long the bank may take, in days.
      approval_mode: always_require
    args:
      cents:
        type: integer
        description: >
          How much.
          maximum: 500
      count:
        type: integer
        description: Gives the # of items
