portable: false
providers: [mcp]
lints: {missing-description: allow}

tools:
  - {name: files.list, description: With a dot.}
  - {name: files-list, description: With a dash.}
  - {name: files_list, description: With an underscore.}
  - {name: filesList, description: In camel case.}
  - {name: 3d.render, description: With a digit first.}
