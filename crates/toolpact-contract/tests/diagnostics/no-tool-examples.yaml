tools: []
no_tool_examples:
  - prompt: Good morning!
  - Thank you.
  - promt: Goodbye.
  - {prompt: Who are you, arguments: {}}
  - prompt: " "
  - {}
