#!/usr/bin/env bash
# The ACE mod and the .NET client: analyzers, formatting, the codec, play in a stand-in server,
# and, if the reference data is there, the messages of the retail recordings.
set -euo pipefail

bridge/ace/test.sh
