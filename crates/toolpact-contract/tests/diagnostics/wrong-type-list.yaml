[{"name": "greet", "description": "Says hello."}]
