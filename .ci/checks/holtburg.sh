#!/usr/bin/env bash
# The moves recorded in Holtburg hold on its real geometry.
set -euo pipefail

: "${SHARED:?names the folder that holds holtburg/}"
# Cargo runs a test from its crate's folder.
SHARED=$(realpath "$SHARED") cargo test --locked --workspace --test scenes holtburg -- --ignored
