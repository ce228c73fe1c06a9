name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-26.04
    # The formatter's output depends on its version, which Debian 12 fixes.
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: bash .ci/run

  action:
    runs-on: ubuntu-26.04
    steps:
      - uses: actions/checkout@v7
      - uses: ./ci
        with:
          command: check
          args: --dir fixtures/trees/demo

  alpine:
    runs-on: ubuntu-26.04
    container: alpine:3
    steps:
      - uses: actions/checkout@v7
      - run: ci/install-deps static
      - run: make -j4 static
      - run: build/static/critgate check --dir fixtures/trees/demo --config config.yaml
