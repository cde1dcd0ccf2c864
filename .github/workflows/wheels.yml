name: Python wheels

on:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, rust: x86_64-unknown-linux-gnu, platform: "2_28" }
          - { runner: ubuntu-24.04-arm, rust: aarch64-unknown-linux-gnu, platform: "2_28" }
          - { runner: ubuntu-24.04, rust: x86_64-unknown-linux-musl, platform: musllinux_1_2 }
          - { runner: ubuntu-24.04-arm, rust: aarch64-unknown-linux-musl, platform: musllinux_1_2 }
          - { runner: macos-15-intel, rust: x86_64-apple-darwin, platform: auto }
          - { runner: macos-15, rust: aarch64-apple-darwin, platform: auto }
          - { runner: windows-2025, rust: x86_64-pc-windows-msvc, platform: auto }
    runs-on: ${{ matrix.runner }}
    env:
      SMOKE_TEST: >-
        import schema_lsp;
        codec = schema_lsp.Codec(dict(type="object", additionalProperties=dict(type="integer")));
        assert codec.decode(codec.encode(dict(a=1))) == dict(a=1)
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # The oldest that the wheel is for.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.rust }}
          manylinux: ${{ matrix.platform }}
          args: --release --manifest-path server/bindings/python/Cargo.toml --out wheels

      - name: Install the wheel and decode an answer
        if: ${{ !endsWith(matrix.rust, 'musl') }}
        run: |
          python -m pip install --no-index wheels/*.whl
          python -c "$SMOKE_TEST"

      - name: Do the same on Alpine
        if: endsWith(matrix.rust, 'musl')
        run: |
          docker run --rm --env SMOKE_TEST --volume "$PWD/wheels:/wheels:ro" python:3.10-alpine \
            sh -c 'pip install --no-index /wheels/*.whl && python -c "$SMOKE_TEST"'

      - uses: actions/upload-artifact@v6
        with:
          name: python-${{ matrix.rust }}
          path: wheels
          if-no-files-found: error
