tools:
  - name: refund
    description: Refunds an order.
    approval_mode: always
    max_invocations: 0
    max_invocation_exceptions: 1.5
    timeout: soon
  - name: add
    description: Adds.
    sync: true
    timeout: 5s
  - name: ask
    description: Asks the user.
    declaration_only: true
    sync: true
  - name: wait
    description: Waits.
    declaration_only: true
    timeout: 0
