#!/usr/bin/env bash
# `footfall load` as its user runs it: a short soak on the proving ground, and interrupted runs.
# SOAK_SECONDS=600 makes the soak a long one.
set -euo pipefail
# shellcheck source=.ci/server.sh
source .ci/server.sh

# The sum of a metric's series.
metric() {
  curl --silent --fail "http://$http/metrics" |
    awk -v name="$1" '$1 == name || index($1, name "{") == 1 { sum += $2 } END { printf "%.0f", sum }'
}

# reported KEY: a number from the last summary.
reported() { python3 -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1" <"$work/summary"; }

expect() {
  test "${@:2}" || { echo "$1: expected ${*:2}" >&2; cat "$work/summary" >&2; exit 1; }
}

start --dat "$SHARED/worlds/proving-ground"
seconds=${SOAK_SECONDS:-30}
"$FOOTFALL" load --server "$grpc" --movers 2000 --hz 30 --seconds "$seconds" --json \
  --budget-ms 10000 --threshold 'missed<=0' --threshold "moves>=$((59900 * seconds))" \
  --report "$work/report.html" --cases "$work/cases.jsonl" >"$work/summary" &
load=$!
sleep $((seconds / 3))
early=$(metric process_resident_memory_bytes)
sleep $((seconds * 2 / 3 - 2))
late=$(metric process_resident_memory_bytes)
wait "$load" || { cat "$work/summary" >&2; exit 1; }
expect "the server's count of moves" "$(metric footfall_moves_total)" -eq "$(reported moves)"
expect "stuck movers" "$(reported stuck)" -le $(($(reported spawned) / 1000))
expect "the server's memory" "$late" -lt $((early * 5 / 4))
expect "objects left" "$(metric footfall_objects)" -eq 0
expect "worlds left" "$(metric footfall_worlds)" -eq 1
expect "plots and maps in the report" "$(grep -o '<svg' "$work/report.html" | wc -l)" -eq 6
expect "what the report fetches" "$(grep -cE 'src=|href=|url\(' "$work/report.html" || true)" -eq 0
echo "$(reported moves) moves, $(reported stuck) of $(reported spawned) movers stuck;" \
  "the server held $early bytes, then $late"

# Other seeds choose other spots, none of which may be out of bounds.
for seed in 2 3; do
  "$FOOTFALL" load --server "$grpc" --scenario town --movers 4000 --hz 2 --seconds 1 --seed "$seed" \
    --budget-ms 10000 --cases "$work/cases.jsonl" >"$work/summary" || { cat "$work/summary" >&2; exit 1; }
done

# What an ACE server sends.
"$FOOTFALL" load --server "$grpc" --scenario reports --players 1000 --seconds 10 --budget-ms 10000 \
  --threshold 'cheats_caught>=40' >"$work/summary" || { cat "$work/summary" >&2; exit 1; }

# A server that is frozen for most of a run fails it, and the generator is not blamed.
before=$(metric footfall_moves_total)
"$FOOTFALL" load --server "$grpc" --movers 500 --seconds 8 --cases "$work/cases.jsonl" >"$work/summary" &
load=$!
while kill -0 "$load" && (($(metric footfall_moves_total) == before)); do sleep 0.1; done
kill -STOP "$server"
sleep 6
kill -CONT "$server"
wait "$load" && status=0 || status=$?
expect "the status with a frozen server" "$status" -eq 1
head -n 1 "$work/summary" | grep -F "Failed: the server did not keep up"

# Interrupted in a world that is not its own, it removes its objects one by one.
before=$(metric footfall_moves_total)
"$FOOTFALL" load --server "$grpc" --world default --movers 500 --seconds 600 --json \
  --cases "$work/cases.jsonl" >"$work/summary" &
load=$!
while kill -0 "$load" && (($(metric footfall_moves_total) < before + 10000)); do sleep 0.2; done
kill -INT "$load"
wait "$load" && status=0 || status=$?
expect "the status of an interrupted run" "$status" -eq 1
expect "interrupted" "$(reported interrupted)" = True
expect "the server's count of moves" $(($(metric footfall_moves_total) - before)) -eq "$(reported moves)"
expect "objects left" "$(metric footfall_objects)" -eq 0

# Its terminal is closed, and it drops its world all the same.
before=$(metric footfall_moves_total)
python3 -c '
import os, pty, sys
load, terminal = pty.fork()
if load == 0:
    os.execv(sys.argv[1], sys.argv[1:])
sys.stdin.read()
os.close(terminal)
os.waitpid(load, 0)
' "$FOOTFALL" load --server "$grpc" --movers 500 --seconds 600 --cases "$work/cases.jsonl" < <(
  for _ in $(seq 150); do (($(metric footfall_moves_total) > before)) || sleep 0.2; done
)
expect "moves before the terminal closed" "$(metric footfall_moves_total)" -gt "$before"
expect "worlds left" "$(metric footfall_worlds)" -eq 1

stop
"$FOOTFALL" load --server "$grpc" 2>"$work/summary" && status=0 || status=$?
expect "the status without a server" "$status" -eq 2
grep -F "cannot reach footfall at $grpc" "$work/summary"
