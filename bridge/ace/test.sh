#!/usr/bin/env bash
# Checks the bridge, and plays it in a stand-in server against real footfall processes.
# Needs dotnet, cargo, buf, haproxy and python3. $FOOTFALL names a footfall binary; without it one is built.
# If $SHARED names the reference data, the retail recordings in it are played too.
#
#   test.sh           everything but the benchmark
#   test.sh WORD...   only the tests whose names hold one of the words
#   test.sh --bench   the mod's cost to the world thread
set -euo pipefail
[[ -z ${FOOTFALL:-} ]] || FOOTFALL=$(realpath "$(command -v "$FOOTFALL")")
[[ -z ${SHARED:-} ]] || SHARED=$(realpath -e "$SHARED")
cd "$(dirname "$0")"
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 MSBUILDDISABLENODEREUSE=1

targets=(--example reencode --example write_sample)
[[ -n ${FOOTFALL:-} ]] || targets+=(--bin footfall)
cargo build --quiet --workspace "${targets[@]}"
built=$(cargo metadata --no-deps --format-version 1 |
  python3 -c 'import json, sys; print(json.load(sys.stdin)["target_directory"])')/debug

export FOOTFALL=${FOOTFALL:-$built/footfall} REENCODE=$built/examples/reencode
export MOD_ZIP=$PWD/artifacts/Footfall.zip TEST_DATS=$PWD/artifacts/dats PROXY_CONFIG=$PWD/../../deploy/haproxy.cfg
mkdir -p "$TEST_DATS"
"$built/examples/write_sample" "$TEST_DATS"

if (($# == 0)); then
  ./generate.py --check
  dotnet format whitespace --folder --exclude artifacts --verify-no-changes
fi

dotnet build Tests -c Release --disable-build-servers -v quiet -warnaserror
./package.sh -warnaserror
dotnet artifacts/bin/Footfall.Tests/release/Footfall.Tests.dll "$@"
