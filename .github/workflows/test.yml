name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: envs/requirements.txt
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq clang cppcheck libsqlite3-dev libssl-dev manpages-dev neovim
      - run: make test

  # The study needs Bandit 1.7.5, and so a Python below 3.14. The checker does not.
  action:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./
        id: rave
        with:
          python-version: "3.14"
          paths: |
            datasets/demo/pairs
            datasets/demo/python
          fail-on: never
          upload: false
      - run: jq --exit-status '.runs[0].results | length > 0' "$SARIF"
        env:
          SARIF: ${{ steps.rave.outputs.sarif }}

  # The checker alone: the study and most tests need Linux's own tools.
  macos:
    runs-on: macos-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install --only-binary ":all:" . hypothesis pytest pre-commit
      - run: python -m pytest tests/serve tests/check/test_workspace.py tests/check/test_fixes.py
