name: Release

on:
  push:
    tags: ['v*']
  # Started by hand, it does everything but publish.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      targets: ${{ steps.read.outputs.targets }}
      rust: ${{ steps.read.outputs.rust }}
    steps:
      - uses: actions/checkout@v6
      - name: Check that the tag names the version
        if: github.event_name == 'push'
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - id: read
        run: |
          echo "targets=$(jq -c . npm/targets.json)" >> "$GITHUB_OUTPUT"
          sed -n 's/^rust-version = "\(.*\)"/rust=\1/p' Cargo.toml >> "$GITHUB_OUTPUT"

  check:
    needs: plan
    uses: ./.github/workflows/ci.yml

  build:
    name: build ${{ matrix.platform }}
    needs: plan
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.targets) }}
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: ${{ needs.plan.outputs.rust }}
      # The oldest that Node 20 supports.
      MACOSX_DEPLOYMENT_TARGET: '10.15'
    steps:
      # The grammars' queries are compiled in, and tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.triple }}
      - name: Install Zig, to link against an old glibc or musl
        if: matrix.zig
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install ziglang==0.17.1 cargo-zigbuild==0.24.1
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - run: npm run build -- ${{ matrix.platform }}
      - uses: actions/upload-artifact@v6
        with:
          name: addon-${{ matrix.platform }}
          path: crates/napi/js/*.node
          if-no-files-found: error
      # On a musl row this would only repeat the glibc row of the same runner.
      - if: ${{ !endsWith(matrix.platform, '-musl') }}
        run: cargo test --locked --workspace

  stage:
    needs: [plan, build]
    runs-on: ubuntu-24.04
    env:
      RUSTUP_TOOLCHAIN: ${{ needs.plan.outputs.rust }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          pattern: addon-*
          merge-multiple: true
          path: target/addons
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: npm ci --ignore-scripts
      - run: npm run release:stage -- target/addons target/tarballs
      - uses: actions/upload-artifact@v6
        with:
          name: tarballs
          path: target/tarballs
          if-no-files-found: error

  test:
    name: test ${{ matrix.platform }}
    needs: [plan, stage]
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.targets) }}
    runs-on: ${{ matrix.runner }}
    env:
      # Without CI the page test is skipped where there is no Chromium; the check job insists on it.
      TESTS: |
        unset CI
        npm ci --ignore-scripts
        node -e "require('./npm/scripts/build.js').installPageLibrary()"
        npm run test:node
        npm run release:rehearse -- target/tarballs
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          name: addon-${{ matrix.platform }}
          path: crates/napi/js
      - uses: actions/download-artifact@v7
        with:
          name: tarballs
          path: target/tarballs
      - name: Test on the runner
        if: ${{ !endsWith(matrix.platform, '-musl') }}
        run: eval "$TESTS"
      - name: Test on Alpine
        if: endsWith(matrix.platform, '-musl')
        run: docker run --rm -v "$PWD:/repo" -w /repo node:24-alpine sh -ec "apk add git; $TESTS"
      - name: Load on glibc 2.28
        if: endsWith(matrix.platform, '-gnu')
        run: docker run --rm -v "$PWD:/repo" -w /repo node:20-buster node bin/contextsliver.js --version

  # The only job that can publish installs no dependency.
  publish:
    if: github.event_name == 'push'
    needs: [check, test]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          name: tarballs
          path: target/tarballs
      # Trusted publishing needs no token, and npm 11.5.1 or later, which Node 24 has.
      - run: npm run release:publish -- target/tarballs
