#!/usr/bin/env bash
# The fuzz targets are outside the workspace, so nothing else would notice if they stopped building.
set -euo pipefail

# With the workspace's versions and build folder, little has to be compiled again.
cp Cargo.lock fuzz/Cargo.lock
cargo fmt --manifest-path fuzz/Cargo.toml --check
cargo clippy --quiet --manifest-path fuzz/Cargo.toml --target-dir "${CARGO_TARGET_DIR:-target}" \
  --no-default-features -- -D warnings
