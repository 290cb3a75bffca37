tools:
  - name: find
    description: Finds things.
    args:
      land: {description: Land., type: string, enum: [SE, NO, null]}
      ver: {description: Version., type: string, enum: [1.10, +1, false], default: 1.10}
      vote: {description: 42, enum: [+1, laugh]}
