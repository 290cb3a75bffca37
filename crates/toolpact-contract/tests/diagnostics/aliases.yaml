tools:
  - name: refund
    aliases: [search]
    description: Pays an order back.
    args:
      cents: {type: integer, aliases: [note], description: How much.}
      note: {type: string, description: Why.}
  - name: search
    description: Finds orders.
    args:
      words: {type: array, items: {type: string, aliases: [word]}, description: What to look for.}
