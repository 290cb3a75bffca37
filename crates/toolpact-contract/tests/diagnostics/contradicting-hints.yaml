tools:
  - name: erase
    description: Deletes the account.
    annotations: {readOnlyHint: true, destructiveHint: true}
