# shellcheck shell=bash disable=SC2034
# For checks to source: a scratch folder, $work, and a server that does not outlive the check.

work=$(mktemp -d)
server=
export FOOTFALL_CAPTURE__DIR=$work/captures
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT

# Starts a server with these flags, and sets $server, $grpc and $http.
start() {
    : >"$work/log"
    "$FOOTFALL" serve --listen 127.0.0.1:0 --http 127.0.0.1:0 "$@" 2>>"$work/log" &
    server=$!
    for _ in $(seq 300); do
        # Both addresses are on one line, which may arrive between the two reads.
        grpc=$(sed -n 's/.* grpc=\([^ ]*\).*/\1/p' "$work/log")
        http=$(sed -n 's/.* http=\([^ ]*\).*/\1/p' "$work/log")
        [ -z "$grpc" ] || [ -z "$http" ] || return 0
        sleep 0.1
    done
    cat "$work/log" >&2
    return 1
}

stop() {
    kill "$server"
    wait "$server"
    server=
}
