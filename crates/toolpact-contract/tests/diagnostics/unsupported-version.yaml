version: 2
novelty: true
