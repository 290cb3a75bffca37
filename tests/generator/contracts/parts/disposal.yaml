x-rust-trait: Disposal
types:
  Paging:
    fields:
      limit: {type: integer, minimum: 1, maximum: 50, default: 10, description: Most results.}
tools:
  - name: scrap_item
    description: Throws an item away.
    approval_mode: conditional
