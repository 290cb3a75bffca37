tools:
  - name: find
    description: Finds things.
    args:
      id: &id {type: string, description: Which.}
      other: {<<: *id, maxLength: 4}
      id: {type: integer, description: Id.}
