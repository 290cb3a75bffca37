errors:
  spaced: "No order {{order id}}."
  open: "No order {{id}."
  single: "No order {id}."
tools:
  - name: ship
    description: Sends a parcel.
    approval_mode: always_require
    approval_message: "Ship {{order}} to {{address.cty}}?"
    args:
      address:
        description: Where it goes.
        fields:
          city: {type: string, description: A town.}
