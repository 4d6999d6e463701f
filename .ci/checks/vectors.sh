#!/usr/bin/env bash
# Under the ace rules, replay agrees with ACE's recorded answers on 99.5% of each file and 99.9% of
# all queries, in process and through a server. The reference's own script does the scoring, on
# answers to questions from which the results have been stripped.
set -euo pipefail

# shellcheck source=.ci/server.sh
source .ci/server.sh

world=$SHARED/worlds/proving-ground
compare=$SHARED/vectors/compare.py

# Scores every file, replayed with these flags.
score() {
    local agreed=0 total=0 good count vectors
    for vectors in "$SHARED"/vectors/*.jsonl.gz; do
        python3 "$compare" --strip "$vectors" |
            "$FOOTFALL" replay - "$@" --rules ace --answers "$work/answers" >/dev/null
        python3 "$compare" "$vectors" "$work/answers" --min 99.5 | tee "$work/score" |
            sed "s/^/$1 $(basename "$vectors" .jsonl.gz): /"
        IFS=' /' read -r _ good count _ < <(tail -n 1 "$work/score")
        agreed=$((agreed + good)) total=$((total + count))
    done
    echo "$1 all: $agreed/$total"
    ((total > 0 && agreed * 1000 >= total * 999))
}

score --dat "$world"
start --dat "$world"
score --server "$grpc"
stop

# replay's own score is the script's. The retail rules give it some misses to count.
for vectors in "$SHARED"/vectors/*.jsonl.gz; do
    "$FOOTFALL" replay "$vectors" --dat "$world" --rules retail --min 0 --show 0 \
        --answers "$work/answers" >"$work/own"
    diff <(tail -n 1 "$work/own") <(python3 "$compare" "$vectors" "$work/answers" | tail -n 1)
done
