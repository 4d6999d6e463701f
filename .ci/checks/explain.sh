#!/usr/bin/env bash
# Tracing changes no result on the vectors, and `explain` and `inspect` tell of a real cottage's door.
set -euo pipefail

cargo test --quiet --workspace --test explain -- --ignored --nocapture

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
dat=(--dat "$SHARED/worlds/proving-ground")

says() {
  grep -qF -- "$2" "$work/$1" || { echo "$1 lacks: $2"; head -20 "$work/$1"; exit 1; } >&2
}

"$FOOTFALL" explain "$SHARED/vectors/buildings.jsonl.gz" buildings/cottage-door/9/0 "${dat[@]}" \
  --svg "$work/picture" >"$work/text"
says text 'was stopped by the slab of closed door 0x70000027 (part 0, polygon 2)'
says picture '>closed door 0x70000027</text>'

"$FOOTFALL" inspect setup 0x020019FF "${dat[@]}" >"$work/setup"
says setup 'part 0: mesh 0x010044B5, 1.925 x 0.261 x 2.491 m'

"$FOOTFALL" inspect at @teleloc 0xA9B40029 '[132.55' 13 '94.01]' -1 0 0 0 "${dat[@]}" >"$work/site"
says site 'is in room 0xA9B4013F, not in the cell that it names'
