tools:
  - name: search
    description: Finds tickets.
    args:
      state: {enum: [“open”, “closed”], description: Where it stands.}
      size: {enum: [small, large], description: How much work it is.}
      word: {type: string, pattern: "\bfoo\b", description: What it must mention.}
      key: {type: string, pattern: “^A+$”, description: Its project.}
