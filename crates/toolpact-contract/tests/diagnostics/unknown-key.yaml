provider: [mcp]
lints: {missing-descriptions: allow}
tools:
  - name: find
    description: Finds things.
    args:
      a: {descripton: A., type: string, min_length: 1, colour: red}
    retries: 5
    inputSchema: {}
    annotations: {readonlyHint: true}
