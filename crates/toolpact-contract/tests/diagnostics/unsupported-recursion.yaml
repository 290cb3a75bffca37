providers: [openai, anthropic, bedrock, ollama]
types:
  Step:
    description: A step and those after it.
    fields:
      next: {type: Step, optional: true}
tools:
  - name: plan
    description: Stores a plan.
    strict: true
    args:
      first: {type: Step}
