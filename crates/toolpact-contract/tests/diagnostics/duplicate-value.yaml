tools:
  - name: book_room
    description: Reserves a room.
    args:
      size: {enum: [small, large, small], description: How many it holds.}
