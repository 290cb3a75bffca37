providers: [mcp]
lints: {similar-descriptions: allow, missing-description: allow}

types:
  Operator:
    enum: ["<", ">", "<=", "+1", "-1", a_b, a-b, self, "", 雨, err, a_l_l, asc, ASC]
  Location:
    x-rust-name: Place
    fields:
      lat: {type: number, x-rust-name: latitude}
      grid: {enum: [wgs84], x-rust-name: Datum}

tools:
  - name: fields
    description: Awkward field names.
    args:
      type: {type: integer}
      self: {type: integer}
      gen: {type: integer}
      userId: {type: integer}
      user_id: {type: integer}
      -A: {type: integer}
      雨: {type: integer}
      "ids[]": {type: integer}
      2fa: {type: integer}
      "": {type: integer}
      token: {type: integer}
      map: {type: integer}

  - name: compare
    description: Awkward enum values.
    args:
      op: {type: Operator}

  - name: geoLookup
    x-rust-name: locate
    description: Names that the author chose.
    args:
      at: {type: Location}

  - {name: self, description: A keyword.}
  - {name: type, description: A keyword., sync: true}
  - {name: new, description: A method of the mock., sync: true}
  - {name: calls, description: A method of the mock.}
  - {name: clone, description: A method of the prelude., sync: true}
  - {name: into_iter, description: A name that clippy knows., sync: true}
  - {name: len, description: A name that clippy knows., sync: true, returns: {type: integer}}
  - {name: parse, description: A method of Call., approval_mode: conditional}
  - {name: _, description: No letters.}
