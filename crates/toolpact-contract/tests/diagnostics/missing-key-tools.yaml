name: support
