# Builds the source archive and a wheel for each platform, and runs scripts/smoke.py on each. It publishes nothing.
name: Wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, architecture: x64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, architecture: arm64 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, architecture: x64 }
          - { runner: macos-15, target: aarch64-apple-darwin, architecture: arm64 }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, architecture: x64 }
          - { runner: windows-11-arm, target: aarch64-pc-windows-msvc, architecture: arm64 }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # The wheel uses the stable ABI, so it serves every CPython from 3.11 on.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          architecture: ${{ matrix.architecture }}
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --out dist
      - name: Install the wheel and run it
        run: |
          python -m pip install dist/*.whl
          python -I scripts/smoke.py
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: dist
          if-no-files-found: error

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Install the archive with every extra and run it
        run: |
          python -m pip install "$(echo dist/*.tar.gz)[all]"
          python -I scripts/smoke.py --extras
      - uses: actions/upload-artifact@v6
        with:
          name: source
          path: dist
          if-no-files-found: error
