tools:
  - name: schedule
    description: Books a delivery slot.
    args:
      from: {type: string, format: date-time, pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$', description: Local time.}
      until: {type: string, format: date-time, pattern: '\+01:00$', description: In winter time.}
      port: {type: integer, format: uint16, default: -1, description: Where to report.}
  - name: listen
    description: Waits for the courier's signal.
    args:
      port: {type: integer, format: uint16, description: Where it arrives.}
    examples:
      - arguments: {port: 70000}
