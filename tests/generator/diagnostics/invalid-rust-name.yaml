types:
  Status: {enum: [open], x-rust-name: status}
tools:
  - name: find
    description: Finds orders.
    x-rust-name: match
    args:
      q: {type: string, description: Words., x-rust-name: search-words}
