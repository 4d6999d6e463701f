#!/usr/bin/env bash
# The ACE mod and the .NET client: analyzers, formatting, the codec, and play in a stand-in server.
set -euo pipefail

bridge/ace/test.sh
