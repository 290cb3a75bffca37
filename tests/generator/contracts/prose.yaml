description: "Ends a comment */ and a raw string \"#."
providers: [mcp]
lints: {unused-type: allow, missing-description: allow}

types:
  Mark:
    description: "Turns \u202e text, hides \u200b\u00ad, rings \a, \0 and returns \r alone."
    enum:
      "\"": A quote.
      "\"#": "```\ncompile_error!(\"value\");\n```"
      "*/": "/* Opens a comment."
      "\\": "\\"
      "{}": "{braces}"
      "a\nb": "Two\nlines."
      "\u202eab": "\u2066Isolated."
      "\u200b": "\tA tab."
      "\0": "[link] <b> [a]: b http://example.com"
  Fence:
    enum: ["```\ncompile_error!(\"wire\");\n```", "\n\n    compile_error!(\"wire\");"]

tools:
  - name: search
    description: |
      Example:
      ```
      compile_error!("fenced");
      ```

          compile_error!("indented");

      - In a list:

        ```rust
        compile_error!("listed");
        ```
      > ```
      > compile_error!("quoted");
      > ```
      >
      >     compile_error!("quoted and indented");

      ````
      ```
      compile_error!("nested");
      ```
      ````
      ``` rust, no_run
      compile_error!("with attributes");
      ```
      ~~~
      compile_error!("never closed");
    args:
      mark: {type: Mark}
      query:
        type: string
        default: "`\n```\ncompile_error!(\"default\");\n```"
        description: "\tcompile_error!(\"tab\");\r```\rcompile_error!(\"return\");"
