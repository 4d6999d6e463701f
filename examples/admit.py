"""A game server's part: gives the inn an open door, puts a player in the road, and prints its token.

python examples/admit.py SERVER_TOKEN [ADDRESS]
"""

import sys
from pathlib import Path

import grpc

sys.path.append(str(Path(__file__).resolve().parents[1] / "proto"))
access = grpc.protos("footfall/v1/access.proto")
unary = grpc.protos("footfall/v1/unary.proto")
services = grpc.services("footfall/v1/service.proto")

PLAYER = 0x50000001
ROAD = {"cell": 0x80800023, "origin": {"x": 97.0, "y": 60.0, "z": 20.005}}

# A door has HAS_PHYSICS_BSP, and is open while it is ETHEREAL too.
DOOR = {"id": 0x70000001, "setup": 0x020019FF, "kind": "KIND_DOOR", "state": 0x10004}
DOORWAY = {"cell": 0x8080001D, "origin": {"x": 81.0, "y": 104.0, "z": 20.0}}


def main(token: str, address: str = "127.0.0.1:7420") -> None:
    footfall = services.FootfallServiceStub(grpc.insecure_channel(address))
    auth = [("authorization", f"Bearer {token}")]
    footfall.Spawn(
        unary.SpawnRequest(command={"object": DOOR, "at": DOORWAY, "replace": True}),
        metadata=auth,
    )
    footfall.Teleport(
        unary.TeleportRequest(command={"id": PLAYER, "to": ROAD}), metadata=auth
    )
    limits = {"id": PLAYER, "skills": {"run": 100, "jump": 100}}
    footfall.SetLimits(unary.SetLimitsRequest(command=limits), metadata=auth)
    print(
        footfall.IssueToken(access.IssueTokenRequest(mover=PLAYER), metadata=auth).token
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
