providers: [gemini]
types:
  Step:
    description: A step and those after it.
    fields:
      next: {type: Step, nullable: true, optional: false}
tools:
  - name: plan
    description: Stores a plan.
    args:
      first: {type: Step}
