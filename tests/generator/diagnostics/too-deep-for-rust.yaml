providers: [mcp]
tools: []
types:
  Cube:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: array, items:
    {type: string}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
