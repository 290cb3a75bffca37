description: The shapes that a client's strict rewriting could harm.
providers: [openai, openai-responses, anthropic]
strict: true

types:
  Address:
    description: Large and used twice, so it goes to `$defs`.
    fields:
      person: {type: string, minLength: 1, description: "The name of the person, as on the bell or the letter box."}
      company: {type: string, optional: true, description: "The name of the company, if the address is a place of work."}
      street: {type: string, minLength: 1, description: "The street and the number of the house, as on the door."}
      flat: {type: string, optional: true, description: "The flat, the floor or the staircase, if there is one."}
      city: {type: string, minLength: 1, description: "The town or city, spelt as its own people spell it."}
      postcode: {type: string, pattern: "^[0-9]{5}$", description: "The postal code, with no letters or spaces."}
      country: {enum: [DE, ES, FI, FR, IT], default: DE, description: "The country, as its code of two letters."}
      phone: {type: string, optional: true, description: "A number that the driver can ring, with its country's prefix."}
      notes: {type: string, nullable: true, description: "Anything that helps the driver to find the right door."}

tools:
  - name: ship
    description: Sends a parcel.
    declaration_only: true
    args:
      to: {type: Address, description: Where it goes.}
      from: {type: Address, description: Where it comes from.}
      grams: {type: integer, minimum: 1, maximum: 30000, default: 500, description: Its weight.}
    examples:
      - prompt: Send it from Kaivokatu 1, 00100 Helsinki to Hafenweg 2, 48155 Münster.
        arguments:
          to: {person: Recipient, street: Hafenweg 2, city: Münster, postcode: "48155"}
          from: {person: Sender, street: Kaivokatu 1, city: Helsinki, postcode: "00100", country: FI}

  - name: track
    description: Finds parcels.
    declaration_only: true
    strict: false
    args:
      code: {type: string, description: The parcel's code.}
      carrier: {type: string, optional: true, description: Who carries it.}
