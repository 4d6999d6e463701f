#!/usr/bin/env bash
# The benchmarks' peers are behind a feature, so nothing else would notice if they stopped building.
set -euo pipefail

cargo clippy --quiet --locked --workspace --benches --features footfall-bench/peers -- -D warnings

# Cargo merges the features that a library is asked for. A peer that shared our glam could switch its
# arithmetic, and the benchmarks would then time other answers than the service gives.
glam=$(cargo tree --locked -p footfall-physics --depth 1 --prefix none | sed -n 's/^glam v//p')
features() { cargo tree --locked -p footfall-bench "$@" -i "glam@$glam" --depth 0 --format '{p} {f}'; }
alone=$(features)
diff <(echo "$alone") <(features --features peers)
