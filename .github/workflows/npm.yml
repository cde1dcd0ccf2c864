# Uploads a package for each platform as `npm-PLATFORM`, and one that holds them all as `npm`.
name: npm packages

on:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # Built against glibc 2.28, like the wheels and Node's own builds.
          - { runner: ubuntu-24.04, platform: linux-x64, container: "almalinux:8" }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64, container: "almalinux:8" }
          - { runner: macos-15-intel, platform: darwin-x64 }
          - { runner: macos-15, platform: darwin-arm64 }
          - { runner: windows-2025, platform: win32-x64 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - if: matrix.container
        run: dnf install --assumeyes gcc git-core gzip make tar
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: dtolnay/rust-toolchain@stable

      - name: Pack
        working-directory: server/bindings/node
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          npm ci --ignore-scripts
          npm pack
          mkdir ../../../dist
          for file in *.tgz; do mv "$file" "../../../dist/${file%.tgz}-$PLATFORM.tgz"; done

      - name: Install the package, and use its codec and its command
        run: |
          mkdir installed && cd installed
          echo '{}' > package.json
          npm install --ignore-scripts ../dist/*.tgz
          node -p 'JSON.stringify(new (require("schema-lsp").Codec)(require("../examples/review.json")).schema)' > sent.json
          npx --no -- schema-lsp --check sent.json

      - uses: actions/upload-artifact@v6
        with:
          name: npm-${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  # A registry takes one tarball for a version, and a team's lock file names one for all its machines.
  combine:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: npm-*
          merge-multiple: true
      - name: Pack every platform's build together
        run: |
          # Linux comes last, since Windows changes line ends.
          for file in *-win32-*.tgz *-darwin-*.tgz *-linux-*.tgz; do tar -xzf "$file"; done
          tar -czf "schema-lsp-$(jq -r .version package/package.json).tgz" package
          rm -- schema-lsp-*-{win32,darwin,linux}-*.tgz
      - uses: actions/upload-artifact@v6
        with:
          name: npm
          path: "*.tgz"
          if-no-files-found: error
