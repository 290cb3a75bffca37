providers: [mcp]
lints: {missing-description: allow}

types:
  Tree:
    fields:
      label: {type: string}
      children: {type: array, items: {type: Tree}, default: []}
  Expression:
    oneOf:
      - type: number
      - fields: {op: {const: negate}, of: {type: Expression}}
      - fields:
          op: {const: add}
          terms: {type: array, prefixItems: [{type: Expression}, {type: Expression}], minItems: 2, maxItems: 2}

tools:
  - name: recursive
    description: Types that hold themselves.
    args:
      tree: {type: Tree}
      sum: {type: Expression}
    returns: {type: array, items: {type: Tree}}

  - name: unions
    description: Unions without a tag.
    args:
      id: {type: [string, integer]}
      to: {anyOf: [{type: string}, {type: array, items: {type: string}}, {type: "null"}]}
      by:
        oneOf:
          - fields: {email: {type: string}}
          - fields: {phone: {type: string}}
      single: {anyOf: [{type: boolean}, {type: array, prefixItems: [{type: integer}], minItems: 1, maxItems: 1}]}

  - name: containers
    description: Maps, tuples and lists.
    args:
      counts: {type: object, additionalProperties: {type: integer}}
      point: {type: array, prefixItems: [{type: number}, {type: string}], items: false, minItems: 2}
      grid: {type: array, items: {type: array, items: {type: [integer, "null"]}}}
      tags: {type: array, items: {enum: [a, b]}, optional: true}

  - name: update
    description: Tells absent from null.
    args:
      note: {type: string, optional: true, clearable: true}

  - name: formats
    description: Formats with a type of their own.
    args:
      day: {type: string, format: date}
      at: {type: string, format: date-time}
      id: {type: string, format: uuid}
