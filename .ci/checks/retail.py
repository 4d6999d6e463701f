"""Plays the recordings of the retail client to a server, over a bad link, honestly and too fast.

Usage: retail.py FOOTFALL GRPC RECORDINGS WORK
"""

import gzip
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Line = dict[str, Any]

LAG = (0.02, 0.4)
STALL = 3.0
# Each link: its seed, and the mean seconds between its stalls.
LINKS = [(1, 15.0), (2, 15.0), (3, 60.0), (4, 60.0), (5, 300.0)]


def delayed(lines: list[Line], seed: int, between_stalls: float) -> Iterator[Line]:
    """The lines as the game server sends them. Reports arrive late, and in order."""
    dice = random.Random(seed)
    stall, arrival = dice.expovariate(1 / between_stalls), 0.0
    for line in lines:
        sent = line["t"]
        while sent > stall + STALL:
            stall += STALL + dice.expovariate(1 / between_stalls)
        if line["op"] == "report":
            arrival = max(
                arrival, (stall + STALL if sent > stall else sent) + dice.uniform(*LAG)
            )
        yield {**line, "t": arrival if line["op"] == "report" else sent}


def sped_up(line: Line, factor: float) -> Line:
    """The line of a player who runs so many times as fast as it may."""
    if "run_speed" in line:
        return {**line, "run_speed": line["run_speed"] / factor}
    if "jump_velocity" in line:
        x, y, z = line["jump_velocity"]
        return {**line, "jump_velocity": [x / factor, y / factor, z]}
    return line


def verdicts(header: Line, lines: list[Line]) -> Counter[tuple[str, str]]:
    """How often each verdict was given by each check."""
    footfall, grpc, _, work = sys.argv[1:]
    capture, answers = Path(work, "retail.jsonl"), Path(work, "answers.jsonl")
    capture.write_text("".join(json.dumps(line) + "\n" for line in [header, *lines]))
    command = [
        footfall,
        "replay",
        str(capture),
        "--server",
        grpc,
        "--answers",
        str(answers),
    ]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    results = [json.loads(line)["result"] for line in answers.read_text().splitlines()]
    assert len(results) == sum(line["op"] == "report" for line in lines)
    return Counter((result["verdict"], result.get("check", "")) for result in results)


def main() -> int:
    failed = False
    for name in "ab":
        with gzip.open(Path(sys.argv[3], f"{name}.jsonl.gz"), "rt") as file:
            header, *recorded = map(json.loads, file)
        for factor in (1.0, 1.25, 1.5):
            counts = []
            for link in LINKS:
                lines = sorted(
                    delayed(recorded, *link), key=lambda line: float(line["t"])
                )
                given = verdicts(header, [sped_up(line, factor) for line in lines])
                rejects = sum(
                    count
                    for (verdict, _), count in given.items()
                    if verdict == "reject"
                )
                counts.append((rejects, given["suspect", "speed"]))
            holds = all(
                {
                    1.0: rejects + suspects == 0,
                    1.25: rejects + suspects >= 3,
                    1.5: rejects >= 3,
                }[factor]
                for rejects, suspects in counts
            )
            failed |= not holds
            print(
                f"{name} at {factor}: (rejects, speed suspects) {counts}",
                "" if holds else "FAILED",
            )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
