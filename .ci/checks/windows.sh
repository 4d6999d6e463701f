#!/usr/bin/env bash
# Lints every crate and test as it is compiled for Windows. Nothing is linked or run.
set -euo pipefail

target=x86_64-pc-windows-msvc

# ring's build script compiles C, which needs Microsoft's headers and matters only to the linker.
# Cargo skips a build script whose `links` name has a table in its configuration.
ring=$(cargo pkgid ring)
ring=${ring##*@}
skip_ring="target.$target.ring_core_${ring//./_}_.rustc-link-lib=[]"

# The same goes for SQLite, which is not compiled if a library of the system is named.
export LIBSQLITE3_SYS_USE_PKG_CONFIG=1 SQLITE3_LIB_DIR=unused

# The standard library for Windows is among the conda packages, and must match rustc's version.
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $CONDA_TOOLS"
cargo clippy --quiet --locked --config "$skip_ring" --target "$target" --workspace --all-targets \
  -- -D warnings
