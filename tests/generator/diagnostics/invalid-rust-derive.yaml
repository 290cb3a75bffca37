lints: {missing-description: allow, unused-type: allow}
x-rust-derive: [Eq, Hsah, "Clone)] struct X; #[derive(Debug"]
types:
  Point:
    fields: {x: {type: number}}
  Shape:
    x-rust-derive: [Hash, Default]
    fields:
      corners: {type: array, items: {type: Point}}
  Name: {type: string, x-rust-derive: [schemars::JsonSchema]}
tools: []
