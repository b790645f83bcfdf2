# Runs a stranger's examples, so it is on `pull_request`, which has no secrets, and keeps no token.
name: Gate

on:
  pull_request:
    types: [opened, edited, reopened, synchronize] # `edited`, for a description that has been filled in

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    name: Check what the pull request brings
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] actionlint 1.7.12 rejects the `$/` syntax
        with:
          fail-on: error
          doctest: true
          verify: true
          devices: cpu sim
          install: matplotlib
