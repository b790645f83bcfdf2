# Finds what a new Paddle breaks in documents that nobody has touched. It blocks no pull request.
name: Full run

on:
  schedule:
    - cron: "23 19 * * 0"
  workflow_dispatch:

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    name: Every RFC on the ${{ matrix.paddle }} Paddle
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        paddle: [pinned, newest]
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.11"
      - run: make install
      - if: matrix.paddle == 'newest'
        run: .venv/bin/python -m pip install --upgrade paddlepaddle
      - run: .venv/bin/rfckit lint --format github
      - if: ${{ !cancelled() }}
        run: .venv/bin/rfckit doctest --device all --format github
