name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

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
          - { runner: ubuntu-24.04, rust: x86_64-unknown-linux-gnu, vscode: linux-x64 }
          - { runner: ubuntu-24.04-arm, rust: aarch64-unknown-linux-gnu, vscode: linux-arm64 }
          - { runner: macos-15-intel, rust: x86_64-apple-darwin, vscode: darwin-x64 }
          - { runner: macos-15, rust: aarch64-apple-darwin, vscode: darwin-arm64 }
          - { runner: windows-2025, rust: x86_64-pc-windows-msvc, vscode: win32-x64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      SCHEMA_LSP_BINARY: ${{ github.workspace }}/target/installed/bin/schema-lsp${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v6
        with:
          node-version: 20

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.rust }}
          manylinux: "2_28"
          args: --release --out wheels --target-dir build

      # The archive and the extension carry the wheel's binary, which runs on older Linux systems too.
      - name: Install the wheel and convert a schema
        run: |
          python -m pip install --no-index --target target/installed wheels/*.whl
          "$SCHEMA_LSP_BINARY" convert examples/review.json | "$SCHEMA_LSP_BINARY" --check -

      - name: Package the extension
        working-directory: editors/vscode
        run: npm ci && npm run package -- --target ${{ matrix.vscode }}

      - name: Gather the files
        run: |
          mkdir dist
          cp wheels/*.whl editors/vscode/*.vsix dist
          cp LICENSE README.md target/installed/bin
          tar -czf dist/schema-lsp-${{ matrix.rust }}.tar.gz -C target/installed/bin .

      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.rust }}
          path: dist
          if-no-files-found: error

  python:
    uses: ./.github/workflows/wheels.yml

  node:
    uses: ./.github/workflows/npm.yml

  draft:
    if: github.ref_type == 'tag'
    needs: [build, python, node]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz *.whl *.tgz *.vsix > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
