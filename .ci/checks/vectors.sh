#!/usr/bin/env bash
# Under the ace rules, replay agrees with ACE's recorded answers on 99.5% of each file and 99.9% of
# all queries, in process and through a server. The reference's own script does the scoring, on
# answers to questions from which the results have been stripped.
set -euo pipefail

# shellcheck source=.ci/server.sh
source .ci/server.sh

world=$SHARED/worlds/proving-ground
compare=$SHARED/vectors/compare.py
start --dat "$world"

agreed=0 total=0
for vectors in "$SHARED"/vectors/*.jsonl.gz; do
    python3 "$compare" --strip "$vectors" |
        "$FOOTFALL" replay - --dat "$world" --rules ace --answers "$work/local" >/dev/null
    "$FOOTFALL" replay "$vectors" --server "$grpc" --rules ace --answers "$work/remote" >"$work/own"
    cmp "$work/local" "$work/remote"

    python3 "$compare" "$vectors" "$work/local" --min 99.5 | tee "$work/score" |
        sed "s/^/$(basename "$vectors" .jsonl.gz): /"
    # replay's own score is the script's.
    diff <(tail -n 1 "$work/own") <(tail -n 1 "$work/score")
    IFS=' /' read -r _ good count _ < <(tail -n 1 "$work/score")
    agreed=$((agreed + good)) total=$((total + count))
done
stop

echo "all: $agreed/$total"
((total > 0 && agreed * 1000 >= total * 999))
