#!/usr/bin/env bash
# The judge gets every case right, and tells the real client's play from the same play sped up.
set -euo pipefail

# shellcheck source=.ci/server.sh
source .ci/server.sh

python3 "$SHARED/cases/check.py" "$FOOTFALL" "$SHARED/cases/judge" "$SHARED/worlds/proving-ground"

cargo test --quiet --locked --workspace --test judging -- --ignored

export FOOTFALL_CAPTURE__VIOLATIONS=0
start --dat "$SHARED/worlds/plain"
python3 .ci/checks/retail.py "$FOOTFALL" "$grpc" "$SHARED/retail" "$work"
stop
