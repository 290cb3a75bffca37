strict: yes
tools:
  - name: find
    description: Finds things.
    args:
      a: integer
      b: {description: B., type: string, required: true}
      c: {description: [C], type: {}}
    tags: orders
