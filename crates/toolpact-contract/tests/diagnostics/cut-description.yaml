tools:
  - name: explain
    description: |
      Rule 01 is one of many, and together they are longer than some clients will show to their models.
      Rule 02 is one of many, and together they are longer than some clients will show to their models.
      Rule 03 is one of many, and together they are longer than some clients will show to their models.
      Rule 04 is one of many, and together they are longer than some clients will show to their models.
      Rule 05 is one of many, and together they are longer than some clients will show to their models.
      Rule 06 is one of many, and together they are longer than some clients will show to their models.
      Rule 07 is one of many, and together they are longer than some clients will show to their models.
      Rule 08 is one of many, and together they are longer than some clients will show to their models.
      Rule 09 is one of many, and together they are longer than some clients will show to their models.
      Rule 10 is one of many, and together they are longer than some clients will show to their models.
      Rule 11 is one of many, and together they are longer than some clients will show to their models.
      Rule 12 is one of many, and together they are longer than some clients will show to their models.
      Rule 13 is one of many, and together they are longer than some clients will show to their models.
      Rule 14 is one of many, and together they are longer than some clients will show to their models.
      Rule 15 is one of many, and together they are longer than some clients will show to their models.
      Rule 16 is one of many, and together they are longer than some clients will show to their models.
      Rule 17 is one of many, and together they are longer than some clients will show to their models.
      Rule 18 is one of many, and together they are longer than some clients will show to their models.
      Rule 19 is one of many, and together they are longer than some clients will show to their models.
      Rule 20 is one of many, and together they are longer than some clients will show to their models.
      Rule 21 is one of many, and together they are longer than some clients will show to their models.
      Rule 22 is one of many, and together they are longer than some clients will show to their models.
      Rule 23 is one of many, and together they are longer than some clients will show to their models.
