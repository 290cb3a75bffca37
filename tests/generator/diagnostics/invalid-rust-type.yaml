lints: {missing-description: allow, unused-type: allow}
types:
  Code: {type: string, x-rust-type: "u8; fn main() {}"}
  Borrowed: {type: string, x-rust-type: "&'static str"}
  Unclosed: {type: array, items: {}, x-rust-type: Vec<u8}
  Flag: {type: boolean, x-rust-newtype: true}
tools: []
