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
          # In an old container, since a binary needs at least the glibc that it was built with.
          - { runner: ubuntu-24.04, container: "buildpack-deps:22.04", platform: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, container: "buildpack-deps:22.04", platform: aarch64-unknown-linux-gnu }
          - { runner: windows-2025, platform: x86_64-pc-windows-msvc }
          - { runner: windows-11-arm, platform: aarch64-pc-windows-msvc }
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      RUSTUP_TOOLCHAIN: 1.95-${{ matrix.platform }}
      # So that Windows needs no Visual C++ redistributable.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CARGO_TARGET_AARCH64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - name: Install the .NET SDK, for the ACE mod
        uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x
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
