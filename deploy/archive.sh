#!/usr/bin/env bash
# Builds the release archive for this machine into FOLDER (default: target/dist), and prints its path.
# Needs the .NET SDK, for the ACE mod. On Windows, run it in Git Bash with 7z on PATH.
# $FOOTFALL names a binary to pack instead of building.
#
#   deploy/archive.sh [FOLDER]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/target/dist}"
out=$(cd "${1:-$root/target/dist}" && pwd)
platform=$(rustc --print host-tuple)
exe=
[[ $platform != *windows* ]] || exe=.exe

if [[ -z ${FOOTFALL:-} ]]; then
  target=${CARGO_TARGET_DIR:-$root/target}
  cargo build --locked --release --manifest-path "$root/Cargo.toml" --target-dir "$target"
  FOOTFALL=$target/release/footfall$exe
fi

version=$("$FOOTFALL" --version)
name=footfall-${version##* }-$platform
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/$name/completions"
cp "$FOOTFALL" "$work/$name/footfall$exe"

"$root/bridge/ace/package.sh" >&2
cp "$root/bridge/ace/artifacts/Footfall.zip" "$work/$name/Footfall-mod.zip"

# Only tracked files, so that nobody's tokens or captures are shipped. The rest of deploy/ builds
# from the source.
git -C "$root" ls-files README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md 'LICENSE-*' \
  config docs examples proto deploy bridge/ace \
  ':!bridge/ace/Tests' ':!bridge/ace/test.sh' ':!bridge/ace/generate.py' \
  ':!deploy/Dockerfile' ':!deploy/compose.yaml' ':!deploy/archive.sh' |
  (cd "$root" && xargs cp --parents --target-directory "$work/$name")

for pair in bash:footfall.bash zsh:_footfall fish:footfall.fish powershell:footfall.ps1; do
  "$FOOTFALL" completions "${pair%:*}" >"$work/$name/completions/${pair#*:}"
done

cd "$work"
if [[ -n $exe ]]; then
  archive=$name.zip
  7z a -bso0 -bsp0 "$archive" "$name"
else
  archive=$name.tar.gz
  tar --owner 0 --group 0 -czf "$archive" "$name"
fi
sha256sum "$archive" >"$archive.sha256"
mv "$archive" "$archive.sha256" "$out"
echo "$out/$archive"
