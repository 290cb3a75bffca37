providers: [openai, openai-responses, anthropic, gemini, bedrock, ollama, mcp]
max_result: {bytes: 300, hint: Ask list_payments for less.}
outputs: [Verdict]

variables:
  teams: {example: [cards, loans]}

errors:
  closed: The bank is closed.
  no_account: "No account {{type}}-{{id}}. Look for {{id}} with list_payments."

types:
  Pin: {type: string, pattern: "^[0-9]{4,8}$", secret: true, x-rust-newtype: true, description: The code.}
  Card:
    description: A card.
    fields:
      holder: {type: string, description: Whose it is.}
      number: {type: integer, minimum: 1000, writeOnly: true, aliases: [pan], description: Its digits.}
  Errors:
    description: Its inner types share a module with the functions.
    fields:
      kind: {enum: [typo, fraud], description: What went wrong.}
  Verdict:
    fields:
      team: {type: string, enum_from: teams}
      urgency: {type: integer, maximum: 5, default: 1}
      errors: {type: Errors, optional: true}

tools:
  - name: pay
    aliases: [transfer]
    description: Sends money.
    approval_mode: always_require
    approval_message: "Pay {{cents}} cents to {{to.name}} by {{card.holder}}'s card {{card.number}}?"
    args:
      cents: {type: integer, default: 100, description: How much.}
      to:
        description: Who gets it.
        oneOf:
          - fields: {name: {type: string, description: A payee.}, code: {type: string, optional: true, description: A reference.}}
          - fields: {safe: {type: integer, description: A deposit box.}, code: {type: string, format: password, description: Its combination.}}
      pin: {type: Pin}
      card: {type: Card, optional: true}
      backup_codes: {type: array, items: {type: integer, secret: true}, optional: true, description: Spare codes.}

  - name: unlock
    description: Asks the application to open the vault.
    declaration_only: true
    args:
      pin: {type: Pin}
    returns:
      fields:
        token: {type: string, secret: true}

  - name: list_payments
    description: Gives the payments.
    returns:
      fields:
        payments: {type: array, items: {type: string}}
        currencies: {type: array, items: {type: string}, minItems: 2}
        note: {type: string}

  - name: read_statement
    description: Gives a statement as text.
    max_result: {bytes: 40}
