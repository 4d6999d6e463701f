#!/usr/bin/env bash
# Lints the API, holds it to the last release, and runs its examples against a real server.
set -euo pipefail

# The commit of the last release. A shallow clone must fetch it first.
released=307783f8b855441d8a4717dcc04823cbd8201aa4

buf lint
buf format --diff --exit-code

# shellcheck source=.ci/server.sh
source .ci/server.sh

mkdir "$work/released"
git archive "$released" buf.yaml proto | tar -x -C "$work/released"
buf breaking --against "$work/released"

# Runs a command, whose output must match a pattern.
expect() {
    local pattern=$1
    shift
    "$@" >"$work/out"
    if ! grep -Eq "$pattern" "$work/out"; then
        echo "$* did not print $pattern:" >&2
        cat "$work/out" >&2
        return 1
    fi
}

# The wall's face is at y = 155.4, and a human is 0.48 m in radius.
start --config config/footfall.toml
expect '"y": 154\.[4-9]' examples/grpcurl.sh "$grpc"
expect 'y = 154\.[4-9].*against' python3 examples/walk.py "$grpc"
expect 'y = 154\.[4-9].*against' cargo run --quiet -p footfall-client --example walk "$grpc"
expect 'SERVING' grpcurl -plaintext "$grpc" grpc.health.v1.Health/Check
expect 'Carries batches' grpcurl -plaintext "$grpc" describe footfall.v1.FootfallService.Stream
curl -fsS "http://$http/metrics" | promtool check metrics
stop

# A Jump skill of 100 is good for 1.64 m, and the inn's hall is a room.
secret=a-secret-for-this-check-alone
FOOTFALL_ACCESS__TOKENS__GAME__SECRET=$secret FOOTFALL_ACCESS__TOKENS__GAME__ROLE=server \
    FOOTFALL_ACCESS__TOKENS__GAME__WORLDS=default start
token=$(python3 examples/admit.py "$secret" "$grpc")
expect 'in cell 0x808001.., at \(81, 111\)' python3 examples/drive.py "$token" "$grpc"
grep -q 'jumped 1\.6' "$work/out"
stop

world=$SHARED/worlds/proving-ground
start --dat "$world"
for file in client_portal.dat client_cell_1.dat; do
    expect "$(sha256sum "$world/$file" | cut -d' ' -f1)" \
        grpcurl -plaintext "$grpc" footfall.v1.FootfallService/Describe
done
stop
