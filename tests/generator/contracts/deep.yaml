# The deepest lists and maps that pass `too-deep-for-rust`.
providers: [mcp]
lints: {missing-description: allow}

tools:
  - name: deep
    description: Nests deeply.
    args:
      lists:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items: {type: array, items:
        {type: array, items: {type: array, items:
        {type: string}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
      maps:
        {type: object, additionalProperties: {type: object, additionalProperties: {type: object, additionalProperties:
        {type: object, additionalProperties: {type: object, additionalProperties: {type: object, additionalProperties:
        {type: object, additionalProperties: {type: object, additionalProperties: {type: object, additionalProperties:
        {type: object, additionalProperties:
        {type: string}}}}}}}}}}}
