tools:
  - name: log_time
    description: Records time that was spent.
    args:
      minutes: {type: integer, minimum: -5, default: 300, x-rust-type: u8, description: Time spent.}
      hours: {type: number, x-rust-type: u32, description: Time planned.}
