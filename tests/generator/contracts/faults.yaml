# Faults that other generators and dispatchers have had.
providers: [mcp]
lints: {missing-description: allow, boolean-schema: allow}

tools:
  - name: defaults
    description: Defaults, and null beside them.
    parameters:
      type: object
      properties:
        limit: {type: integer, minimum: 1, maximum: 50, default: 20}
        dry_run: {type: boolean, default: false}
        ratio: {type: number, default: 1}
        order: {enum: [new, top], default: top}
        open:
          type: object
          properties: {x: {type: integer}}
          additionalProperties: {type: string}
          default: {x: 1, k: v}

  - name: deliberate_null
    description: Null as a value.
    parameters:
      type: object
      required: [owner]
      properties:
        owner: {type: [string, "null"], default: me}

  - name: anything
    description: Boolean and empty subschemas.
    parameters:
      type: object
      properties:
        payload: true
        extra: {type: object, additionalProperties: {}}
        never: false

  - name: keywords
    description: Properties named like keywords.
    parameters:
      type: object
      required: [title, pattern]
      properties:
        title: {type: string}
        pattern: {type: string}
        type: {type: array, items: {type: string}, default: [object]}

  - name: quoted
    description: JSON inside strings.
    args:
      tags: {type: array, items: {type: string}}
      n: {type: integer}
      note: {type: string}

  - name: rules
    description: Rules that no Rust type holds.
    args:
      days: {type: integer, enum: [7, 30], optional: true}
      slug: {type: string, pattern: "^(?!-)[a-z-]+$", optional: true}
      land: {type: string, enum: [SE, NO], optional: true}
      link: {type: string, format: uri, optional: true}
      count: {type: integer, format: uint32, optional: true}

  - name: either
    description: A union at the root.
    parameters:
      type: object
      properties: {id: {type: string}, url: {type: string}}
      oneOf: [{required: [id]}, {required: [url]}]

  - name: references
    description: A cycle, and a reference with siblings.
    parameters:
      type: object
      properties:
        root: {$ref: "#/$defs/Node"}
        to: {$ref: "#/$defs/Id", description: Target}
      $defs:
        Node:
          type: object
          properties: {next: {$ref: "#/$defs/Node"}}
        Id: {oneOf: [{type: string}, {type: integer}]}
