#!/usr/bin/env bash
# Of 1,000 seeded trips on the proving ground 99% arrive, under each rule set. Then walks are asked
# for as a user would: through replay, in process and over gRPC, with the same answers. Last come
# the cases of a doorway, a rising floor and a target on a crate, and the retail client's jumps.
set -euo pipefail

# shellcheck source=.ci/server.sh
source .ci/server.sh

# Cargo runs a test from its crate's folder.
SHARED=$(realpath "$SHARED") cargo test --locked --workspace --test trips -- \
    --ignored --nocapture

"$FOOTFALL" replay examples/walk.jsonl --answers "$work/local" >/dev/null
# shellcheck disable=SC2119 # It needs no flags.
start
"$FOOTFALL" replay examples/walk.jsonl --server "$grpc" --answers "$work/remote" >/dev/null
stop
cmp "$work/local" "$work/remote"
grep -q '"shut out".*"outcome":"unreachable","reason":"closed_door"' "$work/local"
grep -q '"let in".*"outcome":"arrived"' "$work/local"
grep -q '"half a minute".*"event":"closed".*"event":"arrived"' "$work/local"

for rules in retail ace; do
    python3 "$SHARED/cases/check.py" "$FOOTFALL" "$SHARED/cases/walkers" \
        "$SHARED/worlds/proving-ground" --rules "$rules"
done

python3 .ci/checks/jumps.py "$FOOTFALL" "$SHARED" "$work"
