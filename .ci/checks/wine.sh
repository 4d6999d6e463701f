#!/usr/bin/env bash
# The Windows build, run under Wine: the demo, the pinned answers, a server with its record, and the service.
set -euo pipefail
# shellcheck source=.ci/server.sh
source .ci/server.sh

target=x86_64-pc-windows-gnu
built=$(realpath -m "${CARGO_TARGET_DIR:-target}/$target")
library=$CONDA_TOOLS/lib/rustlib/src/rust/library
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEPATH=$built/support
trap 'wineserver --kill; wineserver --wait; rm -rf "$work"' EXIT

# No standard library is to be had for this target, so it is built, and so are the objects that start a
# program. Wine 8 lacks the one function of bcryptprimitives.dll that the library uses.
export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$library
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-L $built/support"
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
mkdir -p "$built/support"
for object in rsbegin rsend; do
  rustc --target $target --cfg bootstrap --emit obj -o "$built/support/$object.o" "$library/rtstartup/$object.rs"
done
x86_64-w64-mingw32-gcc -shared -o "$built/support/bcryptprimitives.dll" -ladvapi32 -x c - <<'EOF'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
EOF
cargo build --quiet --locked -Zbuild-std --target $target --workspace --bin footfall --test bench
wineboot --init 2>/dev/null
cp "$built/support/bcryptprimitives.dll" "$WINEPREFIX/drive_c/windows/system32"
footfall() { wine "$built/debug/footfall.exe" "$@"; }

footfall demo | tail -n 2

# Answers that this machine has given come out to the same bits.
world=$SHARED/worlds/proving-ground
cargo test --quiet --locked -Zbuild-std --target $target --workspace --test bench -- --include-ignored answers

# The service keeps a record of a cheat through a reinstallation, and logs to a file with no escape codes.
data=$WINEPREFIX/drive_c/ProgramData/footfall
mkdir -p "$data"
printf '\xef\xbb\xbflisten = "127.0.0.1:0"\r\nhttp = "127.0.0.1:0"\r\n' >"$data/footfall.toml"
unset FOOTFALL_CAPTURE__DIR
wineserver --kill
wineserver --wait
wineserver --persistent
install() {
  footfall service install "$@" </dev/null >"$work/installed" 2>&1 || { cat "$work/installed" "$data"/logs/*; exit 1; }
  until [[ $(grep -c ' serving ' "$data"/logs/*.log | awk -F: '{ sum += $NF } END { print sum }') -gt $starts ]]; do sleep 0.2; done
  starts=$((starts + 1))
  grpc=$(sed -n 's/.* grpc=\([^ ]*\).*/\1/p' "$data"/logs/*.log | tail -n 1)
}
starts=0
install --dat "$world"
gzip -dc "$SHARED/players/trace-1.jsonl.gz" | sed -n 1,3000p |
  "$FOOTFALL" replay - --server "$grpc" --world played >/dev/null
"$FOOTFALL" record incidents --server "$grpc" --world played --csv >"$work/before"
test "$(wc -l <"$work/before")" -gt 1
install
footfall record incidents --server "$grpc" --world played --csv | cmp "$work/before" -
footfall service uninstall
grep -q ' stopped' "$data"/logs/*.log
test -s "$data/captures/record.sqlite"
if grep -q $'\e' "$data"/logs/*.log; then exit 1; fi

# A mistake in the settings fails the installation, and is named.
echo 'lisen = 1' >>"$data/footfall.toml"
if footfall service install 2>"$work/installed"; then exit 1; fi
grep -F lisen "$work/installed"
