strict: true
tools:
  - name: update
    description: Changes a task.
    args:
      due: {type: string, optional: true, clearable: true, description: Null removes the date.}
  - name: fetch
    description: Fetches a page.
    parameters:
      type: object
      properties:
        id: {type: [string, "null"], description: Its number.}
        url: {type: string, description: Its address.}
      oneOf: [{required: [id]}, {required: [url]}]
