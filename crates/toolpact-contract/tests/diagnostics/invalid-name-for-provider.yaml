portable: false
providers: [openai, anthropic, gemini, mcp, adaline]
tools:
  - {name: files.list, description: Names each file.}
  - {name: 2fa_reset, description: Resets the second factor.}
