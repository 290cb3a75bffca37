description: One tool for each kind of call that takes another way through the reader.
providers: [mcp]
lints: {missing-description: allow}

types:
  Priority: {enum: [low, normal, high], x-rust-type: crate::kinds::Priority}
  Money:
    x-rust-type: crate::kinds::Money
    fields:
      cents: {type: integer, minimum: 0, maximum: 1000000}
      currency: {type: string, pattern: "^[A-Z]{3}$"}

tools:
  - name: log_time
    description: Records time that was spent on an issue.
    args:
      minutes: {type: integer, minimum: 1, x-rust-type: u32}
      priority: {type: Priority}
      link: {type: string, format: uri, x-rust-type: url::Url}
      cost: {type: Money}

  - name: pay
    description: Books a cost.
    args:
      cost: {type: Money}

  - name: set_priority
    description: Changes how urgent an issue is.
    args:
      id: {type: integer, x-rust-type: u64}
      priority: {type: Priority}

  - name: deliver
    description: Sends an order to a home or to a locker.
    parameters:
      type: object
      oneOf:
        - fields:
            kind: {const: home}
            street: {type: string, minLength: 1, maxLength: 100}
            city: {type: string, minLength: 1, maxLength: 60}
        - fields:
            kind: {const: locker}
            locker_number: {type: integer, minimum: 100, maximum: 999}

  - name: search
    description: Finds the customer's orders.
    args:
      query: {type: string, minLength: 1, maxLength: 200}
      status: {enum: [open, shipped]}
      limit: {type: integer, minimum: 1, maximum: 50}
