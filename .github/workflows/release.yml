# Builds the archives. A tag such as v1.2.3 also drafts a release with them.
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
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, since a binary needs at least the glibc that it was built with.
          - { runner: ubuntu-22.04, platform: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, platform: aarch64-unknown-linux-gnu }
          - { runner: windows-2022, platform: x86_64-pc-windows-msvc }
          - { runner: windows-11-arm, platform: aarch64-pc-windows-msvc }
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: 1.95-${{ matrix.platform }}
      # So that Windows needs no Visual C++ redistributable.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CARGO_TARGET_AARCH64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install --profile minimal --no-self-update "$RUSTUP_TOOLCHAIN"
      - name: Test, which holds each platform to the same bits
        run: cargo test --locked --workspace
      - run: deploy/archive.sh
      - run: target/release/footfall demo
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$(target/release/footfall --version)" = "footfall ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes footfall-*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
