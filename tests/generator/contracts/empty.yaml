tools: []
