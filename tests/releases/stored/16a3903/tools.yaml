version: 1
name: library
description: Tools of a lending library.
providers: [openai, openai-responses, anthropic, gemini, bedrock, ollama, mcp, adaline]
strict: false
portable: true
lints: {missing-description: deny}

x-isbn: &isbn {type: string, pattern: "^[0-9]{13}$", description: The book's number.}

types:
  Format:
    description: How the book is made.
    enum:
      print: On paper.
      e-book: On a screen.
  Loan:
    fields:
      isbn: *isbn
      due: {type: string, format: date, description: Last day of the loan.}

tools:
  - name: lend
    title: Lend a book
    description: Lends a book to the member.
    strict: true
    args:
      isbn: *isbn
      format: {type: Format, default: print}
      days: {type: integer, minimum: 1, maximum: 60, default: 14, description: Length of the loan.}
      from: {type: string, format: date, description: First day of the loan., x-rust-name: first_day}
    returns: {type: Loan}
    annotations: {destructiveHint: false}
    approval_mode: conditional
    max_invocations: 2
    max_invocation_exceptions: 3
    timeout: 10s
    tags: [loans]
    examples:
      - prompt: Lend me 9780000000002 from 1 March 2027.
        arguments: {isbn: "9780000000002", from: "2027-03-01"}

  - name: update_member
    description: Changes the given parts of the member's record.
    sync: true
    approval_mode: always_require
    x-rust-name: update
    parameters:
      type: object
      properties:
        nickName: {type: string, clearable: true, description: Null removes it.}
        card: {type: string, format: uuid, description: A new card's id.}
        seen: {type: string, format: date-time, description: The last visit.}
        fines: {type: object, additionalProperties: {type: number}, description: Amounts by reason.}
        contact:
          description: Where reminders go.
          oneOf:
            - fields:
                type: {const: post, description: By letter.}
                lines: {type: array, items: {type: string}, description: The address.}
            - fields:
                type: {const: none, description: Nowhere.}

  - name: scan_card
    description: Asks the desk to scan the member's card.
    declaration_only: true
    returns:
      fields:
        valid: {type: boolean, description: Whether the card is in date.}

no_tool_examples:
  - prompt: Good morning!
