providers: [openai, anthropic, mcp]
include: [tools/*.yaml]
x-rust-derive: [Eq]
defer_loading: true
tool_search: {name: find_tools, description: Finds the nursery's tools., query_description: What is wanted., limit: 1}

variables:
  season: {description: The time of year., example: spring}
  beds: {description: The gardener's beds., example: [north, south]}

types:
  Plant: {enum: [rose, fern], x-rust-type: crate::Plant, description: What to grow.}
  Label: {type: string, pattern: "^[A-Z]{2}[0-9]$", x-rust-newtype: true, description: The code on the pot.}

tools:
  - name: water
    description: Waters the pot that has a label.
    defer_loading: false
    sync: true
    x-owner: greenhouse
    provider_options: {anthropic: {eager_input_streaming: true}}
    args:
      label: {type: Label}
