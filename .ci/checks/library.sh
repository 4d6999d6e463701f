#!/usr/bin/env bash
# A crate outside the checkout depends on footfall-engine by a git URL, and walks a mover into a wall.
# It gets the last commit, so commit a change before you run this.
set -euo pipefail

checkout=$PWD
target=$(realpath "${CARGO_TARGET_DIR:-target}")/library
user=$(mktemp -d)
trap 'rm -rf "$user"' EXIT

RUSTDOCFLAGS="-D warnings" cargo doc --quiet --locked --no-deps -p footfall-engine

# A clone has a branch even where the checkout has none.
git init --quiet --initial-branch main "$user/footfall"
git -C "$user/footfall" pull --quiet --update-shallow "$checkout" HEAD
cargo init --quiet --vcs none "$user/wall"
cp crates/engine/examples/wall.rs "$user/wall/src/main.rs"
cd "$user/wall"
cargo add --quiet footfall-engine --git "file://$user/footfall"

dependencies=$(cargo tree --quiet --prefix none --edges normal,build)
if grep -E '^(tokio|tonic)' <<<"$dependencies"; then
    echo "the library must not depend on these" >&2
    exit 1
fi
# The wall's face is at y = 155.4, and a human is 0.48 m in radius.
said=$(cargo run --quiet --target-dir "$target")
echo "$said"
grep -qE 'y = 154\.[4-9].*against' <<<"$said"
