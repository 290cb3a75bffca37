providers: [openai]
strict: true
lints: {missing-description: allow}
types:
  Three: {fields: {a: {fields: {b: {fields: {c: {type: string}}}}}}}
  Six: {fields: {a: {fields: {b: {fields: {c: {type: Three}}}}}}}
  Nine: {fields: {a: {fields: {b: {fields: {c: {type: Six}}}}}}}
tools:
  - name: ten_levels
    description: Fits.
    args: {a: {type: Nine}}
  - name: eleven_levels
    description: Does not fit.
    args: {a: {fields: {b: {type: Nine}}}}
