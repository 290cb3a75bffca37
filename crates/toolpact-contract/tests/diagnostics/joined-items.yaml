tools:
  - name: paint
    description: Paints the wall.
    args:
      colour:
        description: The new look.
        enum:
          - red
            - blue
          - #fff
