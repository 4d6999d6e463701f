#!/usr/bin/env bash
# The pinned answers, the count of allocations, and `footfall bench`. Nothing here is held to a time.
set -euo pipefail

cargo test --quiet --workspace --test bench -- --ignored

vectors=$SHARED/vectors/dungeon.jsonl.gz
moves=$(gzip -dc "$vectors" | grep -c '"op":"move"')
figures=$("$FOOTFALL" bench "$vectors" --dat "$SHARED/worlds/proving-ground" --rules ace --json)
echo "$figures"
grep -qF "\"moves\": $moves," <<<"$figures"
