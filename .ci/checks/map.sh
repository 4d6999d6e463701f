#!/usr/bin/env bash
# The map's page: its format, lints and types, and then itself in Chromium against a real server.
set -euo pipefail
cd crates/map

npm ci --silent --no-audit --no-fund --ignore-scripts
npm run --silent lint
CHROMIUM=$(command -v chromium) npm test --silent
