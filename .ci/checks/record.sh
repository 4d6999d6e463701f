#!/usr/bin/env bash
# The record tells the cheats of the simulated play from its honest players, and a door that is
# mirrored wrongly from both.
set -euo pipefail
# shellcheck source=.ci/server.sh
source .ci/server.sh

start --dat "$SHARED/worlds/proving-ground"
python3 .ci/checks/record.py "$FOOTFALL" "$grpc" "$work" "$SHARED"/players/trace-[12].jsonl.gz
stop
