tools:
  - name: find
    description: Finds the thing
      of issue #12 at once
    args:
      color:
        description: Of the ink. # a real comment
        type: string
        default: #fff
