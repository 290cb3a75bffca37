providers: [anthropic, gemini]
tools:
  - name: fetch
    description: Fetches records.
    args:
      "ids[]": {type: string, description: Their numbers.}
      dry-run: {type: boolean, description: Only counts them.}
