#!/usr/bin/env bash
# Builds artifacts/Footfall.zip against an installed ACE. Further arguments go to `dotnet build`.
set -euo pipefail

if [[ $# -lt 1 || ! -f $1/ACE.Server.dll ]]; then
  echo "usage: $0 ACE_FOLDER    (the folder that holds ACE.Server.dll)" >&2
  exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
ace=$(cd "$1" && pwd)
shift

dotnet build "$here/Mod" -c Release -t:Package -p:AceDir="$ace" --disable-build-servers -v quiet "$@"
echo "Unzip $here/artifacts/Footfall.zip into ACE's Mods folder."
