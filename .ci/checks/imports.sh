#!/usr/bin/env bash
# No circle of imports among crates, or among modules other than a parent and its children.
set -euo pipefail

python3 .ci/checks/imports.py
