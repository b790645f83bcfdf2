name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    name: Test rfckit itself
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: | # the last is the default, and `make test-newest` takes the other
            3.15
            3.11
      - name: Install actionlint, since the runner has Go and no micromamba
        run: GOBIN="$PWD/.venv-actionlint/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - run: bash .ci/run
