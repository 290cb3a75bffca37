lints: {missing-description: allow}
tools:
  - name: find
    description: Finds things.
    args:
      a:
        enum:
          - open: Paid
          - shipped: With the carrier
      b:
        type: string
        enum:
          - open: Paid
          - shipped
