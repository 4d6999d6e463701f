#!/usr/bin/env bash
# The ACE mod and the .NET client: analyzers, formatting, the codec, play in a stand-in server,
# and the messages of the retail recordings.
set -euo pipefail

SHARED=${SHARED:?} bridge/ace/test.sh
