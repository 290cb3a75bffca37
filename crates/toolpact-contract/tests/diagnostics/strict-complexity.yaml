providers: [anthropic]
tools:
  - name: filter_rows
    description: Finds the rows that meet every condition.
    strict: true
    args:
      a: {type: string, optional: true, description: A condition.}
      b: {type: string, optional: true, description: A condition.}
      c: {type: string, optional: true, description: A condition.}
      d: {type: string, optional: true, description: A condition.}
      e: {type: string, optional: true, description: A condition.}
      f: {type: string, optional: true, description: A condition.}
      g: {type: string, optional: true, description: A condition.}
      h: {type: string, optional: true, description: A condition.}
      i: {type: string, optional: true, description: A condition.}
      j: {type: string, optional: true, description: A condition.}
      k: {type: string, optional: true, description: A condition.}
      l: {type: string, optional: true, description: A condition.}
      m: {type: string, optional: true, description: A condition.}
