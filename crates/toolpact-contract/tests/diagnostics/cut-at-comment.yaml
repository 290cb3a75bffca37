tools:
  - name: find
    description: Finds the thing
      of issue #12 at once
    args:
      color:
        description: A color. # a real comment
        type: string
        default: #fff
