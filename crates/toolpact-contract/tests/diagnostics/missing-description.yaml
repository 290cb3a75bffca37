types:
  Place:
    fields:
      city: {type: string}
tools:
  - name: find
    description: Finds things.
    args:
      from: {type: Place, description: Start.}
      to: {type: Place}
    returns: {fields: {id: {type: string}}}
