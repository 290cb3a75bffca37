# Types that have fallen behind their schemas. They are in src/drifted.rs.
providers: [mcp]
lints: {missing-description: allow}

tools:
  - name: purge
    description: Has a field that its struct lacks.
    parameters:
      x-rust-type: crate::drifted::Purge
      fields:
        table: {type: string}
        dry_run: {type: boolean, default: false}
        note: {type: string, optional: true, clearable: true}

  - name: ship
    description: Has a field that its tagged enum lacks.
    args:
      to:
        x-rust-type: crate::drifted::Destination
        oneOf:
          - fields:
              kind: {const: home}
              street: {type: string}
              floor: {type: integer, optional: true, clearable: true}
              express: {type: boolean, optional: true}
          - fields: {kind: {const: store}}

  - name: tidy
    description: Has a field that only one variant of its enum reads.
    args:
      steps:
        type: array
        x-rust-type: "Vec<crate::drifted::Step>"
        items:
          fields:
            action: {enum: [archive, delete]}
            dry_run: {type: boolean, optional: true}
            share: {type: number, exclusiveMaximum: 1, optional: true}

  - name: bill
    description: Has a decimal inside its struct.
    parameters:
      x-rust-type: crate::drifted::Bill
      fields:
        amount: {type: number}

  - name: paint
    description: Has types that read every field, in ways that hide it.
    args:
      colour:
        x-rust-type: crate::drifted::Colour
        fields:
          name: {type: string}
          shade: {type: integer, optional: true}
      coats: {type: object, additionalProperties: {type: integer}, propertyNames: {pattern: "^[0-9]$"}, x-rust-type: "std::collections::BTreeMap<u8, i64>", optional: true}
      raw: {type: object, x-rust-type: "Box<serde_json::value::RawValue>", optional: true}

  - name: pay
    description: Has numbers that must keep their meaning.
    args:
      amount: {type: number, x-rust-type: rust_decimal::Decimal, optional: true}
      amounts: {type: array, items: {type: number}, x-rust-type: "Vec<rust_decimal::Decimal>", optional: true}
      share: {type: number, exclusiveMaximum: 1, x-rust-type: f32, optional: true}
      rate: {type: Rate, optional: true}
      memo: {type: string, nullable: true}

types:
  Rate: {type: number, maximum: 0.1, x-rust-type: f32, x-rust-newtype: true}
