tools:
  - name: call_agent
    description: Rings someone in the field.
    args:
      number: {enum: [007, 010, 100], description: Whom to ring.}
