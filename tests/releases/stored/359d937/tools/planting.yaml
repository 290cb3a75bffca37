tools:
  - name: plant_seedlings
    aliases: [sow]
    description: Puts young plants into a bed. It is {{season}}.
    approval_mode: always_require
    args:
      plant: {type: Plant}
      bed: {enum_from: beds, aliases: [place], description: Where they go.}
      count: {type: integer, default: 1, x-rust-type: u8, description: How many.}
