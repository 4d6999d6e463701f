#!/usr/bin/env bash
# No caller can take the server's memory, or another caller's time. Each test has the machine to itself.
set -euo pipefail
export SHARED

cargo test --quiet --locked --workspace --test end_to_end isolation -- \
    --ignored --nocapture --test-threads 1 2> >(grep -v '^{' >&2)
