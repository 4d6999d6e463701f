"""A game client: jumps in the road, and then runs through the village and in at the inn's door.

python examples/drive.py CLIENT_TOKEN [ADDRESS]      (admit.py prints such a token)
"""

import math
import sys
import time
from pathlib import Path
from typing import Any

import grpc

# gRPC compiles the .proto files that it finds on the module path.
sys.path.append(str(Path(__file__).resolve().parents[1] / "proto"))
unary = grpc.protos("footfall/v1/unary.proto")
services = grpc.services("footfall/v1/service.proto")

PLAYER, DT = 0x50000001, 1 / 30
RUN = {"forward": True, "run": True}
HALL = {"cell": 0x8080001D, "origin": {"x": 81.0, "y": 111.0, "z": 20.02}}


def main(token: str, address: str = "127.0.0.1:7420") -> None:
    footfall = services.FootfallServiceStub(grpc.insecure_channel(address))
    auth = [("authorization", f"Bearer {token}")]

    def frame(**controls: object) -> Any:
        time.sleep(DT)  # A client that runs ahead of the clock is refused.
        request = unary.DriveRequest(command={"id": PLAYER, "dt": DT, **controls})
        return footfall.Drive(request, metadata=auth).result.body

    frame(keys=RUN, heading=0, jump=1)
    heights = [frame().origin.z for _ in range(75)]
    print(f"jumped {max(heights) - heights[-1]:.2f} m")

    me = footfall.Get(unary.GetRequest(command={"id": PLAYER}), metadata=auth).result
    body, walk = me.body, {"object": me.object, "from": me.body, "to": HALL}
    for point in footfall.QueryWalk(
        unary.QueryWalkRequest(command=walk), metadata=auth
    ).result.path:
        for _ in range(30):
            east, north = point.origin.x - body.origin.x, point.origin.y - body.origin.y
            if math.hypot(east, north) < 0.3:
                break
            body = frame(keys=RUN, heading=math.degrees(math.atan2(east, north)))
    print(f"in cell {body.cell:#010x}, at ({body.origin.x:.0f}, {body.origin.y:.0f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
