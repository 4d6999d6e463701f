#!/bin/sh
# Walks a player into the town wall of the built-in world. Start `footfall serve`, then:
#
#     examples/grpcurl.sh [ADDRESS]
#
# JSON has no hexadecimal: setup 33554433 is 0x02000001, a human, and cell 2155872295 is 0x80800027.
set -eu
address=${1:-127.0.0.1:7420}

call() {
    grpcurl -plaintext -d "$2" "$address" "footfall.v1.FootfallService/$1"
}

start='{"cell": 2155872295, "origin": {"x": 111, "y": 152, "z": 20.005}}'
beyond_the_wall='{"cell": 2155872295, "origin": {"x": 111, "y": 160, "z": 20.005}}'
player='{"id": 1, "setup": 33554433, "kind": "KIND_PLAYER", "state": 4195336}'

call Describe '{}'
call Spawn '{"command": {"object": '"$player"', "at": '"$start"', "replace": true}}'
call Place '{"command": {"id": 1, "placement": {"at": '"$start"'}}}'
call Move '{"command": {"id": 1, "to": '"$beyond_the_wall"'}}'
call Remove '{"command": {"id": 1}}'
