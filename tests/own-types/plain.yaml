providers: [mcp]
lints: {missing-description: allow}
x-rust-derive: [Eq, Hash, Default]

tools:
  - name: convert
    description: Takes a type that only has Deserialize, and gives one that only has Serialize.
    args:
      input: {type: string, x-rust-type: crate::Input}
    returns:
      fields:
        output: {type: string, x-rust-type: crate::Written}
