x-loop: &loop [*loop]
tools: []
