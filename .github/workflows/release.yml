name: Release

on:
  push:
    tags: [v*]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-26.04, ubuntu-26.04-arm]
    runs-on: ${{ matrix.runner }}
    # Debian has every library as an archive, with the licence that the notice quotes.
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: ci/install-deps static symbols
      - run: make -j4 test
      - run: ci/release build build/release
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: build/release

  publish:
    needs: build
    runs-on: ubuntu-26.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: build/release
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: ci/release publish build/release "$GITHUB_REF_NAME"
