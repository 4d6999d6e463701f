#!/usr/bin/env bash
# Installs footfall in both ways and runs it away from the checkout, and lints what cannot be run here.
set -euo pipefail

# shellcheck source=.ci/server.sh
source .ci/server.sh

# The binary in $FOOTFALL must work from an empty folder, with these flags for the service.
works_elsewhere() {
  pushd "$(mktemp -d -p "$work")" >/dev/null
  "$FOOTFALL" demo >/dev/null
  start "$@"
  curl -fsS "http://$http/readyz" >/dev/null
  stop
  popd >/dev/null
}

# What bash offers for the last of these words.
offers() {
  bash -c 'source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2))
    _footfall footfall "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' \
    bash "$unpacked/completions/footfall.bash" "$@"
}

archive=$(deploy/archive.sh "$work/dist")
(cd "$work/dist" && sha256sum --quiet --check ./*.sha256)
tar -C "$work" -xzf "$archive"
unpacked=$work/$(basename "$archive" .tar.gz)
FOOTFALL=$unpacked/footfall works_elsewhere --config "$unpacked/config/footfall.toml"
python3 -m json.tool "$unpacked/deploy/grafana/dashboards/footfall.json" >/dev/null
[[ -x $unpacked/bridge/ace/package.sh && -f $unpacked/bridge/ace/Mod/Footfall.csproj ]]
[[ -s $unpacked/LICENSE-APACHE && -s $unpacked/LICENSE-MIT && -s $unpacked/CHANGELOG.md ]]

# The mod, and none of the stand-in's DLLs, which have ACE's names.
python3 -m zipfile --extract "$unpacked/Footfall-mod.zip" "$work/Mods"
[[ $(cd "$work/Mods" && echo */*) == "Footfall/Footfall.dll Footfall/Meta.json Footfall/Settings.json" ]]

[[ $(offers footfall dem) == demo && $(offers footfall serve --lis) == --listen ]]

# It verifies that the program exists, and exits with 0 after mere warnings.
sed "s|/usr/local/bin|$unpacked|" "$unpacked/deploy/footfall.service" >"$work/footfall.service"
systemd-analyze verify "$work/footfall.service" 2>&1 | diff /dev/null -

hadolint deploy/Dockerfile
docker-compose --file deploy/compose.yaml --profile load config --quiet
actionlint .github/workflows/*.yml

# From the last commit. Unoptimised and in the usual build folder, so that little is compiled again.
cargo install --quiet --locked --git "file://$PWD" --rev "$(git rev-parse HEAD)" footfall \
  --debug --root "$work/installed" --target-dir "${CARGO_TARGET_DIR:-target}"
FOOTFALL=$work/installed/bin/footfall works_elsewhere
