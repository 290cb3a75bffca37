tools:
  - name: pick_file
    description: Asks the user for a file.
    declaration_only: true
    args:
      kind: {enum: [image, text], description: What sort of file.}
