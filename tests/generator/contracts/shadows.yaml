providers: [mcp]
lints: {unused-type: allow, missing-description: allow}

types:
  Option: {fields: {some: {type: string, optional: true}}}
  Result: {enum: [Ok, Err]}
  Box: {fields: {inner: {type: Box, optional: true}}}
  Vec: {type: array, items: {type: Vec}}
  String: {type: string}
  Some: {type: array, items: {type: Some}}
  None: {type: object, additionalProperties: {type: None}}
  Ok: {type: array, items: {type: Ok}}
  Self: {fields: {kind: {enum: [a]}}}
  Send: {type: integer}
  Clone: {type: boolean}
  Default: {fields: {}}
  From: {type: number}
  Future: {type: number}
  Call: {fields: {number: {type: string}}}
  Handler: {enum: [a]}
  Tools: {enum: [a]}
  Mock: {enum: [a]}
  H: {enum: [a]}
  C: {enum: [a]}
  T0: {enum: [a]}
  # These give modules the names of crates and primitive types.
  Std: {fields: {kind: {enum: [a]}}}
  Core: {fields: {kind: {enum: [a]}}}
  Toolpact: {fields: {kind: {enum: [a]}}}
  Runtime: {fields: {kind: {enum: [a]}}}
  Bool: {fields: {kind: {enum: [a]}, flag: {type: boolean}}}
  I64: {fields: {kind: {enum: [a]}, count: {type: integer}}}
  Str: {fields: {kind: {enum: [a]}}}
  Usize: {fields: {kind: {enum: [a]}}}

tools:
  - name: shadow
    description: Takes types that are named like the prelude's.
    approval_mode: conditional
    args:
      option: {type: Option}
      result: {type: Result}
      box: {type: Box}
      vec: {type: Vec}
      string: {type: String}
      call: {type: Call}
    returns: {type: Result}
