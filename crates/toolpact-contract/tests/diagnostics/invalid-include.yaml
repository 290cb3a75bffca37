include: [/etc/tools.yaml, "https://example.com/tools.yaml", notes.txt]
