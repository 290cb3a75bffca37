types:
  FindArgs: {enum: [open]}
tools:
  - name: find
    description: Finds orders.
    approval_mode: conditional
    args:
      q: {type: string, description: Words., x-rust-name: words}
      text: {type: string, description: More words., x-rust-name: words}
  - name: find_needs_approval
    description: Says whether finding needs approval.
