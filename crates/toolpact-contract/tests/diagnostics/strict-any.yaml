strict: true
tools:
  - name: store
    description: Stores a value.
    args:
      value: {description: What to store.}
      row: {type: array, prefixItems: [{type: string}], items: {type: integer}, description: A label and its counts.}
