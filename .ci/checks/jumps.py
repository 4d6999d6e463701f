"""Drives each jump of the retail recordings from its take-off, and compares the two flights.

The recordings have no geometry, so what a jump met is told from its own reports: a body in free
flight keeps its speed. Flights are compared until then, and at the landing if nothing was met.

Usage: jumps.py FOOTFALL SHARED WORK
"""

import gzip
import json
import math
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Line = dict[str, Any]

FRAME = 1 / 30
GRAVITY = 9.8
# A recorded time is that of the packet, up to two frames from that of its position.
JITTER = 2 * FRAME
# Metres.
ROUNDING = 0.1
# Seconds by which a flight may seem longer or shorter than a level one, as it coasts on after landing.
LEVEL = 0.25


def across(a: Line, b: Line) -> float:
    """Metres between two positions, seen from above."""

    def point(at: Line) -> tuple[float, float]:
        cell, (x, y, _) = int(at["cell"], 16), at["origin"]
        return (cell >> 24) * 192 + x, (cell >> 16 & 255) * 192 + y

    return math.dist(point(a), point(b))


def jumps(lines: list[Line]) -> Iterator[tuple[Line, list[str], Line, list[Line]]]:
    """Each jump's limits, keys and take-off, and the reports up to the first on the ground."""
    keys: list[str] = []
    limits: Line = {}
    for index, line in enumerate(lines):
        limits = line if line["op"] == "limits" else limits
        keys = line.get("keys", keys)
        if line.get("kind") == "jump":
            later = [it for it in lines[index + 1 :] if it["op"] == "report"]
            landing = next(n for n, it in enumerate(later) if it.get("contact"))
            yield limits, keys, line, later[: landing + 1]


def drive(limits: Line, keys: list[str], jump: Line, reports: list[Line]) -> list[Line]:
    """Where the driven body is at the time of each report."""
    footfall, shared, work = sys.argv[1:]
    rotation, up = jump["at"]["rotation"], jump["jump_velocity"][2]
    frame = {"op": "drive", "id": jump["id"], "dt": FRAME, "keys": keys}
    take_off = {
        "heading": -math.degrees(2 * math.atan2(rotation["z"], rotation["w"])),
        "jump": min(1, up**2 / (2 * GRAVITY) / limits["jump_height"]),
    }
    lines = [
        {"op": "teleport", "id": jump["id"], "to": jump["at"]},
        {**limits, "t": 0},
        frame | take_off,
    ]
    frames = 1
    for report in reports:
        due = round((report["t"] - jump["t"]) / FRAME)
        lines += [frame] * (due - frames)
        lines.append({"op": "get", "name": report["name"], "id": jump["id"]})
        frames, frame = max(frames, due), frame | {"keys": report.get("keys", keys)}
        keys = frame["keys"]
    capture, answers = Path(work, "jump.jsonl"), Path(work, "answers.jsonl")
    capture.write_text("".join(json.dumps(line) + "\n" for line in lines))
    data = ["--dat", f"{shared}/worlds/plain", "--answers", str(answers)]
    subprocess.run(
        [footfall, "replay", str(capture), *data], check=True, capture_output=True
    )
    return [json.loads(line)["result"] for line in answers.read_text().splitlines()]


def classify(jump: Line, reports: list[Line]) -> tuple[str, int]:
    """What became of a recorded jump, and how many of its reports were made before that."""
    x, y, up = jump["jump_velocity"]
    speed, level = math.hypot(x, y), 2 * up / GRAVITY
    seconds = [report["t"] - jump["t"] for report in reports]
    flown = [across(jump["at"], report["at"]) / speed for report in reports]
    for index, (passed, far) in enumerate(zip(seconds, flown, strict=True)):
        if far < min(passed, level) - LEVEL:
            return "met a wall", index
    if flown[-1] > level + LEVEL:
        return "landed lower", sum(passed <= level for passed in seconds)
    return "landed higher" if flown[-1] < level - LEVEL else "level", len(reports)


def main() -> int:
    kinds: Counter[str] = Counter()
    failed = False
    for name in "ab":
        with gzip.open(Path(sys.argv[2], f"retail/{name}.jsonl.gz"), "rt") as file:
            recorded = [json.loads(line) for line in file]
        for limits, keys, jump, reports in jumps(recorded):
            kind, free = classify(jump, reports)
            driven = drive(limits, keys, jump, reports)
            pairs = list(zip(reports, driven, strict=True))[:free]
            off = max((across(report["at"], body) for report, body in pairs), default=0)
            holds = off <= ROUNDING + JITTER * math.hypot(*jump["jump_velocity"][:2])
            kinds[kind] += 1
            failed |= not holds
            verdict = "" if holds else "FAILED"
            print(
                f"{name} {jump['name']}: {kind}; {free} compared, {off:.2f} m off {verdict}"
            )
    print(dict(kinds))
    return int(failed or not kinds["level"])


if __name__ == "__main__":
    sys.exit(main())
