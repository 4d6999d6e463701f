#!/usr/bin/env bash
# Builds artifacts/Footfall.zip for stock ACE, or against an installed ACE such as a fork.
# Options go to `dotnet build`.
#
#   package.sh [ACE_FOLDER] [OPTION...]
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
ace=
if [[ $# -gt 0 && $1 != -* ]]; then
  if [[ ! -f $1/ACE.Server.dll ]]; then
    echo "usage: $0 [ACE_FOLDER]    (the folder that holds ACE.Server.dll)" >&2
    exit 2
  fi
  ace=$(cd "$1" && pwd)
  shift
fi

dotnet build "$here/Mod" -c Release -t:Package -p:AceDir="$ace" --disable-build-servers -v quiet "$@"
echo "Unzip $here/artifacts/Footfall.zip into ACE's Mods folder."
