openapi: 3.0.3
paths:
  /books:
    post:
      operationId: books/add
      summary: Adds a book.
      tags: [Books]
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Call"}
      responses:
        201:
          content:
            application/json; charset=utf-8:
              schema: {$ref: "#/components/schemas/Book"}
  /books/{title}:
    parameters:
      - {name: title, in: path, description: Its title now., schema: {type: string}}
    put:
      operationId: replaceBook
      summary: Replaces what is known of a book.
      tags: [Books]
      parameters:
        - {name: Authorization, in: header, schema: {type: string}}
        - $ref: "#/components/parameters/Limit"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Book"}
    post:
      summary: Uploads a cover.
      requestBody:
        content: {image/png: {}}
    patch:
      summary: Sets the subjects.
      requestBody:
        description: All of them.
        content:
          application/json:
            schema: {type: array, items: {type: string}}
    delete:
      parameters: [$ref: "other.yaml#/Force"]
  /shelves:
    get:
      summary: Draws the floor plan.
      tags: [Shelves]
      responses:
        200:
          content: {image/png: {}}
webhooks:
  overdue: {}
components:
  parameters:
    Limit: {name: limit, in: query, description: Most copies., schema: {type: integer, default: "10"}}
  schemas:
    Call:
      type: object
      properties:
        isbn: {type: string, description: The printed number., pattern: "("}
    Book:
      type: object
      required: [id, title]
      properties:
        id: {type: string, readOnly: true, description: Given by the library.}
        title: {type: string, description: As on the cover.}
        sequel: {$ref: "#/components/schemas/Book", nullable: true, description: The next one.}
        pages: {type: integer, minimum: 5, maximum: 1, description: How long it is.}
