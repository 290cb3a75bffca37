tools:
  - name: run_query
    description: Asks the database.
    args:
      region: {type: string, x-mcp-header: The Region, description: Where it runs.}
