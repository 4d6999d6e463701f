#!/usr/bin/env bash
# The files in deploy/ against a real Prometheus that scrapes a real server under load.
set -euo pipefail
# shellcheck source=.ci/server.sh
source .ci/server.sh

promtool check config deploy/prometheus/prometheus.yml
promtool check rules deploy/prometheus/alerts.yml
promtool test rules deploy/prometheus/alerts.test.yml
docker-compose --file deploy/compose.yaml --profile load config --format json >"$work/compose.json"

start --dat "$SHARED/worlds/proving-ground"
python3 .ci/checks/monitoring.py "$FOOTFALL" "$grpc" "$http" "$work"
curl --silent --fail "http://$http/metrics" | promtool check metrics
stop
