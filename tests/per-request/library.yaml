providers: [openai, openai-responses, anthropic, gemini, bedrock, mcp]
defer_loading: true
tool_search: {limit: 2}

tools:
  - name: help
    description: Explains what the library offers.
    defer_loading: false
    tags: [public]
  - name: renew_loan
    description: Keeps a borrowed book for longer.
    tags: [public]
    args:
      isbn: {type: string, description: The number on its back.}
  - name: reserve_room
    description: Holds a study room for an afternoon.
    approval_mode: always_require
    tags: [public]
  - name: waive_fine
    description: Forgives the fee for a borrowed book that came back late.
