name: Release

# A tag publishes. A manual run only builds, and keeps the tarballs as artifacts.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  pack:
    strategy:
      fail-fast: false
      matrix:
        # `image` is the oldest or barest system that the addon must load on.
        include:
          - { platform: linux-x64-gnu, target: x86_64-unknown-linux-gnu, os: ubuntu-24.04, image: "node:20-buster-slim" }
          - { platform: linux-arm64-gnu, target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm, image: "node:20-buster-slim" }
          - { platform: linux-x64-musl, target: x86_64-unknown-linux-musl, os: ubuntu-24.04, image: "node:24-alpine" }
          - { platform: linux-arm64-musl, target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm, image: "node:24-alpine" }
          - { platform: darwin-x64, target: x86_64-apple-darwin, os: macos-15-intel }
          - { platform: darwin-arm64, target: aarch64-apple-darwin, os: macos-15 }
          - { platform: win32-x64, target: x86_64-pc-windows-msvc, os: windows-2025 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: |
          rustup toolchain install 1.95 --profile minimal --target ${{ matrix.target }}
          rustup default 1.95
      - if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install -r .ci/zig-requirements.txt
          echo "$RUNNER_TEMP/zig/bin" >>"$GITHUB_PATH"
      - run: node scripts/pack.mjs ${{ matrix.platform }}
      - name: Load the addon
        env:
          IMAGE: ${{ matrix.image }}
        run: |
          tar -xzf dist/*.tgz
          load=(node -p 'require("./package").version()')
          if [ -n "$IMAGE" ]; then load=(docker run --rm -v "$PWD:/checkout" -w /checkout "$IMAGE" "${load[@]}"); fi
          test "$("${load[@]}")" = "$(node -p 'require("./package.json").version')"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/*.tgz
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [test, pack]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: The tag names this version, and the changelog has it
        run: |
          version="$(node -p 'require("./package.json").version')"
          test "$GITHUB_REF_NAME" = "v$version"
          grep -F "## [$version]" CHANGELOG.md
      - uses: actions/download-artifact@v5
        with:
          path: platforms
      - run: node scripts/pack.mjs root
      - name: Publish the platforms, then the package that needs them
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry="$(npm config get registry)"
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for tarball in ./platforms/*/*.tgz ./dist/*.tgz; do
            release="$(tar -xzOf "$tarball" package/package.json | jq -r '.name + "@" + .version')"
            # So that a run which failed halfway can be run again.
            npm view "$release" version 2>/dev/null | grep -q . || npm publish "$tarball" --access public
          done
