# yaml-language-server: $schema=tools.schema.json

# All that a model is told about your tools. `toolpact check` checks it without compiling.
# After an edit, `toolpact snapshot --accept` brings snapshots/ up to date for review.

providers: [openai, anthropic, mcp]

tools:
  - name: greet
    description: Writes a welcome for a person. Use it when someone introduces themselves.
    strict: true
    args:
      name: {type: string, minLength: 1, description: What the person calls themselves.}
      tone: {enum: [casual, formal], default: casual, description: How the welcome should sound.}
    examples:
      - prompt: Hi, I'm Ada.
        arguments: {name: Ada}
