providers: [openia]
lints: {missing-items: ignore}
tools: []
