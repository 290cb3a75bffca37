tools:
  - name: greet
    description: "Says hello \ud83d\ude00"
