---
tools: []
---
tools: []
