"""A game server's part: puts a player in the built-in village, and prints a token for its client.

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


def main(token: str, address: str = "127.0.0.1:7420") -> None:
    footfall = services.FootfallServiceStub(grpc.insecure_channel(address))
    auth = [("authorization", f"Bearer {token}")]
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
