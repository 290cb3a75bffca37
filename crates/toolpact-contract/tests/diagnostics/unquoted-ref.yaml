tools:
  - name: find
    description: Finds things.
    args:
      a:
        $ref: #/$defs/Id
