name: RAVE-Code

on:
  push:
    branches: [main, master]
  pull_request:

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/rave-code@COMMIT
        with:
          diff: ${{ github.event.pull_request.base.sha }}
