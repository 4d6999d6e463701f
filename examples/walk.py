"""Walks a player into the town wall of the built-in world, in one batch on a stream.

Start `footfall serve`, then:

    pip install grpcio-tools
    python examples/walk.py [ADDRESS]
"""

import sys
from pathlib import Path

import grpc

# gRPC compiles the .proto files that it finds on the module path.
sys.path.append(str(Path(__file__).resolve().parents[1] / "proto"))
api = grpc.protos("footfall/v1/service.proto")
objects = grpc.protos("footfall/v1/objects.proto")
movers = grpc.protos("footfall/v1/movers.proto")
services = grpc.services("footfall/v1/service.proto")

PLAYER = 0x50000001
HUMAN = 0x02000001
WALKER = objects.STATE_BIT_GRAVITY | objects.STATE_BIT_EDGE_SLIDE


def position(y: float) -> dict[str, object]:
    return {"cell": 0x80800027, "origin": {"x": 111.0, "y": y, "z": 20.005}}


def main(address: str = "127.0.0.1:7420") -> None:
    player = {"id": PLAYER, "setup": HUMAN, "kind": "KIND_PLAYER", "state": WALKER}
    commands = [
        {"id": 1, "spawn": {"object": player, "at": position(152), "replace": True}},
        {"id": 2, "place": {"id": PLAYER, "placement": {"at": position(152)}}},
        {"id": 3, "move": {"id": PLAYER, "to": position(153)}},
        {"id": 4, "move": {"id": PLAYER, "to": position(160)}},
        {"id": 5, "remove": {"id": PLAYER}},
    ]
    with grpc.insecure_channel(address) as channel:
        batches = iter([api.StreamRequest(commands=commands)])
        for response in services.FootfallServiceStub(channel).Stream(batches):
            for reply in response.replies:
                if reply.HasField("refusal"):
                    sys.exit(f"command {reply.id}: {reply.refusal.message}")
                if reply.HasField("resolution"):
                    end = reply.resolution
                    line = f"command {reply.id}: y = {end.body.origin.y:.2f}"
                    if end.HasField("hit"):
                        line += f", against {movers.SurfaceKind.Name(end.hit.kind)}"
                    print(line)


if __name__ == "__main__":
    main(*sys.argv[1:])
