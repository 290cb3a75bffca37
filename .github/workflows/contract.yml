name: Contract
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled]
permissions: {contents: read, pull-requests: write}
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          fail-on: ${{ contains(github.event.pull_request.labels.*.name, 'breaking-ok') && 'never' || 'breaking' }}
