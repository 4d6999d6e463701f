#!/usr/bin/env bash
# Three nodes behind HAProxy, configured by deploy/haproxy.cfg, with one lost while players run.
# Needs haproxy on PATH. The scenes are in tests/end_to_end/failover.rs.
set -euo pipefail
cd "$(dirname "$0")/.."

haproxy -c -f deploy/haproxy.cfg
cargo test --quiet --workspace --test end_to_end failover -- --ignored --nocapture --test-threads 1
