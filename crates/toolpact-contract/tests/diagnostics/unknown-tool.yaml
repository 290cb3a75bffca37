tools:
  - name: issue_write
    description: Changes an issue.
    aliases: [edit_issue]
  - name: label_write
    description: |
      Changes a label.
      To set labels on issues, use the 'update_issue' tool, or edit_issue.
