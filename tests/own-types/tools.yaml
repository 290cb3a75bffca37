providers: [openai, mcp]
lints: {missing-description: allow}
x-rust-derive: [Eq, Hash, Ord, Default]

types:
  Ticket:
    fields:
      id: {type: TicketId}
      title: {type: Title}
      due: {type: Due, optional: true}
  TicketId: {type: string, pattern: "^T-[0-9]{3}$", x-rust-newtype: true}
  UserId: {type: string, pattern: "^U-[0-9]{3}$", x-rust-newtype: true}
  Title: {type: string}
  Due: {type: string, format: date-time, x-rust-newtype: true}
  Percent: {type: integer, maximum: 100, default: 50, x-rust-type: u8, x-rust-newtype: true}
  Ratio: {type: number, minimum: 0, x-rust-newtype: true}
  Priority: {enum: [low, high], x-rust-type: crate::Priority}
  Money:
    x-rust-type: crate::Money
    fields:
      cents: {type: integer, minimum: 0, maximum: 1000000}
      currency: {enum: [EUR, USD], default: EUR}
  Link: {type: string, format: uri, x-rust-type: url::Url}
  Tree:
    fields:
      branch:
        type: array
        prefixItems: [{type: Priority}, {type: Tree}]
        minItems: 2
        maxItems: 2
        optional: true

tools:
  - name: log_time
    description: Records time that was spent.
    approval_mode: always_require
    max_invocations: 1
    args:
      minutes: {type: integer, minimum: 1, x-rust-type: u32}
      link: {type: Link}
      priority: {type: Priority, default: low}

  - name: count
    description: Takes numbers of every width.
    args:
      small: {type: integer, x-rust-type: i8, default: -3}
      wide: {type: integer, x-rust-type: u64, optional: true}
      size: {type: integer, x-rust-type: usize, optional: true}
      single: {type: number, x-rust-type: f32, optional: true}
      percent: {type: Percent}
      ratio: {type: Ratio, optional: true}

  - name: nest
    description: Holds own types at every kind of place.
    args:
      links: {type: array, items: {type: Link}, uniqueItems: true, default: []}
      prices: {type: object, additionalProperties: {type: Money}, optional: true}
      file: {type: string, x-rust-type: PathBuf, nullable: true}
      cleared: {type: Priority, optional: true, clearable: true}
      whole: {type: array, items: {type: string}, x-rust-type: "std::collections::BTreeSet<String>", optional: true}
      either: {anyOf: [{type: Money}, {type: Priority}], optional: true}
      owner: {anyOf: [{type: TicketId}, {type: UserId}], optional: true}
      tree: {type: Tree, optional: true}
      order: {type: string, pattern: "^ORD-[0-9]{6}$", x-rust-type: "order_support::tools::OrderId", optional: true}
      rest: {fields: {name: {type: string}}, additionalProperties: {type: Link}, optional: true}

  - name: pay
    description: Has an own type for all its arguments, and for its result.
    parameters: {type: Money}
    returns: {type: Money}

  - name: measure
    description: Gives a result that can break its schema.
    returns:
      fields:
        score: {type: number, maximum: 1}
        ticket: {type: Ticket, optional: true}
