name: shop
description: One tool for each size of call.
providers: [mcp]
lints: {missing-description: allow}

types:
  Sku: {type: string, pattern: "^[A-Z]{3}-[0-9]{4}$"}
  Address:
    fields:
      street: {type: string, minLength: 1, maxLength: 100}
      city: {type: string, minLength: 1, maxLength: 60}
      postcode: {type: string, maxLength: 12}
      country: {type: string, pattern: "^[A-Z]{2}$"}

tools:
  - name: search_orders
    description: Finds the customer's orders, newest first.
    args:
      query: {type: string, minLength: 1, maxLength: 200}
      status: {enum: [open, shipped, delivered, cancelled], optional: true}
      placed_after: {type: string, format: date, optional: true}
      limit: {type: integer, minimum: 1, maximum: 50, default: 10}

  - name: book_shipment
    description: Books a carrier for some of an order's goods.
    args:
      order_id: {type: string, pattern: "^ORD-[0-9]{6}$"}
      request_id: {type: string, format: uuid}
      service: {enum: [economy, standard, express]}
      ready_at: {type: string, format: date-time}
      contact:
        fields:
          name: {type: string, minLength: 1, maxLength: 80}
          email: {type: string, format: email}
      destination:
        oneOf:
          - fields:
              kind: {const: home}
              address: {type: Address}
          - fields:
              kind: {const: locker}
              locker_number: {type: integer, minimum: 100, maximum: 999}
      parcels:
        type: array
        minItems: 1
        maxItems: 20
        items:
          fields:
            sku: {type: Sku}
            quantity: {type: integer, minimum: 1, maximum: 99, default: 1}
            weight_kg: {type: number, exclusiveMinimum: 0, maximum: 31.5}
      labels: {type: array, items: {type: string, maxLength: 20}, uniqueItems: true, optional: true}
      insured: {type: boolean, default: false}

  - name: update_stock
    description: Records the goods that a warehouse has counted.
    args:
      warehouse: {type: string, pattern: "^[a-z]+-[0-9]+$"}
      products:
        type: array
        minItems: 1
        maxItems: 500
        items:
          fields:
            sku: {type: Sku}
            name: {type: string, minLength: 1, maxLength: 120}
            condition: {enum: [new, opened, refurbished, damaged]}
            quantity: {type: integer, minimum: 0, maximum: 100000}
            price: {type: number, minimum: 0}
            counted_on: {type: string, format: date}
            shelf:
              fields:
                aisle: {type: integer, minimum: 1, maximum: 40}
                level: {type: integer, minimum: 0, maximum: 5}
            note: {type: string, maxLength: 200, optional: true}

  - name: write_article
    description: Saves an article of the help centre.
    args:
      path: {type: string, pattern: "^[a-z0-9/-]+\\.md$"}
      mode: {enum: [create, replace, append]}
      content: {type: string, minLength: 1, maxLength: 100000}
