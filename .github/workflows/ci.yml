name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # Debian, as Ubuntu has Chromium only as a snap. The versions of Rust and Node are the oldest that are supported.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      # npm 10 runs `prepare` even when told to ignore scripts.
      - run: npm install --global npm@11
      # The container's user does not own the checkout.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # For .ci/check-platforms.
      - run: rustup target add x86_64-pc-windows-msvc aarch64-apple-darwin
      - run: .ci/run
