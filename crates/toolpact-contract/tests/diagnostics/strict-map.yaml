strict: true
tools:
  - name: run
    description: Runs a job.
    args:
      env: {type: object, additionalProperties: {type: string}, description: Variables.}
      options: {type: object, description: Anything else.}
