#!/usr/bin/env bash
# On the simulated play, the judge rejects no honest report and catches 97% of each kind of cheat.
# A server, which leaves long searches to other threads, gives the very same answers.
set -euo pipefail

# shellcheck source=.ci/server.sh
source .ci/server.sh

world=$SHARED/worlds/proving-ground

# Replays every trace with these flags, and prints the answers.
judge() {
    for trace in "$SHARED"/players/trace-*.jsonl.gz; do
        "$FOOTFALL" replay "$trace" "$@" --answers "$work/answers" >/dev/null
        cat "$work/answers"
    done
}

for rules in retail ace; do
    judge --dat "$world" --rules "$rules" >"$work/local"
    python3 "$SHARED/players/score.py" "$SHARED/players/labels.json" "$work/local" \
        --max-false 0 --min-caught 97 --max-unsure 3 --show 3
done

start --dat "$world"
judge --server "$grpc" --world played --rules ace >"$work/served"
stop
cmp "$work/local" "$work/served"

# Each reject's own capture replays alone to the same judgement.
replayed=0
while read -r capture; do
    "$FOOTFALL" replay "$capture" --dat "$world" --exact >"$work/replayed" || {
        cat "$work/replayed"
        exit 1
    }
    replayed=$((replayed + 1))
done < <(find "$work/captures" -name '*.jsonl' | sort | head -n 200)
echo "$replayed violations replayed to the same judgement"
((replayed > 0))
