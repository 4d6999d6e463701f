#!/usr/bin/env bash
# The DAT reader against bytes that other tools wrote, and `footfall check` as an operator runs it.
set -euo pipefail

SHARED=$(realpath "$SHARED")
export SHARED
cargo test --quiet --workspace --test dat -- --ignored

world=$SHARED/worlds/proving-ground
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# expect STATUS TEXT ARGUMENT...: `footfall check ARGUMENT...` exits with STATUS and prints TEXT.
expect() {
  local wanted=$1 text=$2 status=0
  shift 2
  "$FOOTFALL" check "$@" >"$scratch/output" 2>&1 || status=$?
  if [[ $status != "$wanted" ]] || ! grep -qF "$text" "$scratch/output"; then
    cat "$scratch/output"
    echo "check $*: expected status $wanted and '$text', got status $status" >&2
    exit 1
  fi
}

expect 0 'Passed: 0 faults' "$world"
expect 0 'These are not the end-of-retail files' "$world"
expect 0 '"faults": []' "$world" --json
expect 0 'This is expected: the retail files have 38.' "$world"
expect 0 '0 findings in play' "$world" --play --captures "$scratch/captures"

cat "$world/client_portal.dat" >"$scratch/CLIENT_PORTAL.DAT"
expect 2 'client_cell_1.dat is missing' "$scratch"

cat "$world/client_portal.dat" >"$scratch/client_cell_1.dat"
expect 2 'swapped' "$scratch"

head -c 100000 "$world/client_cell_1.dat" >"$scratch/client_cell_1.dat"
expect 2 'client_cell_1.dat is cut off' "$scratch"

cat "$world/client_cell_1.dat" >"$scratch/client_cell_1.dat"
dd if=/dev/zero of="$scratch/client_cell_1.dat" bs=256 seek=8 count=4 conv=notrunc status=none
expect 1 'Failed: 1 fault,' "$scratch"
