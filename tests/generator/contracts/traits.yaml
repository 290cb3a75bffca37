providers: [openai]
include: [parts/disposal.yaml]
tools:
  - name: list_items
    description: Lists what is in store.
    extends: [Paging]
    args:
      shelf: {type: string, description: Where to look.}
  - name: count_items
    description: Counts what is in store.
    x-rust-trait: Counting
    sync: true
    approval_mode: conditional
