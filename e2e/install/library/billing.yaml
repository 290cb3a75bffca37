tools:
  - name: get_invoice
    description: Gives an invoice's total, in cents.
    args:
      number: {type: integer, minimum: 1, description: The number printed on the invoice.}
      issued: {type: string, format: date, description: The day printed beside it.}
