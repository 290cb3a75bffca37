x-rust-derives: [Eq]
tools:
  - name: log_time
    description: Records time that was spent.
    x-rust-type: LogTime
    args:
      minutes: {type: integer, x-rust-typ: u32, description: Time spent.}
