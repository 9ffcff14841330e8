name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # .ci/run installs Debian's packages, as root. With no init, ended processes would stay as zombies.
    container:
      image: rust:1.95-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20 # The oldest that a fresh clone must work with.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: |
          apt-get update -qq
          apt-get install -y -qq python3-venv
          rustup component add clippy rustfmt
          git config --system --add safe.directory '*'
      - run: bash .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - name: Install Rust and the servers that npm does not
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt,rust-analyzer,rust-src
          rustup default 1.95
          go install golang.org/x/tools/gopls@v0.20.0
          pipx install ty==1.5.0
      - run: npm run lint
      - run: npm test
      - name: Test with real servers
        # The catalog's test needs every tried server, and only Linux installs those.
        run: find tests/real -name '*.test.mjs' ! -name 'catalog.*' -exec node scripts/test.mjs {} +
        env:
          PI_LSP_REAL: "1"
