types:
  string: {type: string}
  a/b: {type: string}
tools:
  - name: files.list
    description: Lists files.
