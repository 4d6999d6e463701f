"""Plays the simulated play into live worlds, and holds the record's rankings against its labels.

Usage: record.py FOOTFALL SERVER SCRATCH_FOLDER TRACE...
"""

import gzip
import json
import math
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

footfall, server = sys.argv[1:3]
work, *traces = map(Path, sys.argv[3:])
episodes = json.loads(traces[0].with_name("labels.json").read_text())["episodes"]


def ask(world: str, *words: str) -> Any:
    command = [footfall, *words, "--server", server, "--world", world]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def play(
    world: str, trace: Path, lines: list[dict[str, Any]]
) -> tuple[set[str], set[str]]:
    """Returns the trace's honest players, and all who drew a reject."""
    capture, answers = work / "capture.jsonl", work / "answers.jsonl"
    capture.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    ask(world, "replay", str(capture), "--answers", str(answers))
    owner = {line["name"]: line["id"] for line in lines if line.get("op") == "report"}
    judged = map(json.loads, answers.read_text().splitlines())
    rejected = {
        owner[it["name"]] for it in judged if it["result"]["verdict"] == "reject"
    }
    own = [it for it in episodes if it["trace"] == trace.name]
    return {it["player"] for it in own if "first_cheat" not in it}, rejected


def record(world: str, what: str) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(ask(world, "record", what, "--json"))
    return rows


def busiest_doors(lines: list[dict[str, Any]], honest: set[str]) -> set[str]:
    """The two that most honest players come within a metre of while they are open."""
    places = {it["object"]["id"]: it["at"] for it in lines if it.get("op") == "spawn"}
    opened: set[str] = set()
    met = set()
    for line in lines:
        if line.get("op") == "set_state":
            (opened.add if "ethereal" in line["state"] else opened.discard)(line["id"])
        elif line.get("op") == "report" and line["id"] in honest:
            for door in opened:
                at, own = places[door], line["at"]
                is_near = math.dist(at["origin"], own["origin"]) < 1
                if is_near and at["cell"][:6] == own["cell"][:6]:
                    met.add((door, line["id"]))
    counts = Counter(door for door, _ in sorted(met))
    return {door for door, _ in counts.most_common(2)}


def check(trace: Path) -> None:
    lines = [
        json.loads(line) for line in gzip.decompress(trace.read_bytes()).splitlines()
    ]
    world = trace.name.split(".")[0]
    honest, rejected = play(world, trace, lines)
    ranking = [player["id"] for player in record(world, "players")]
    cheats = rejected - honest
    assert honest and cheats and cheats <= set(ranking), (
        "a cheat is missing from the record"
    )
    last_cheat = max(map(ranking.index, cheats))
    above = honest.intersection(ranking[:last_cheat])
    assert not above, (
        f"{world}: the honest {above} rank above a cheat who drew a reject"
    )

    withheld = busiest_doors(lines, honest)
    kept = [
        it for it in lines if it.get("op") != "set_state" or it["id"] not in withheld
    ]
    honest, rejected = play(f"{world}-withheld", trace, kept)
    victims = honest & rejected
    places = record(f"{world}-withheld", "places")[:2]
    heads = {place["obstacle"].split()[-1] for place in places if place["marked"]}
    assert heads == withheld, f"{world}: {places} head the places, and not {withheld}"
    ranking = [player["id"] for player in record(f"{world}-withheld", "players")]
    first_victim = min(map(ranking.index, victims))
    print(
        f"{world}: {len(cheats)} cheats rank above all honest players. With two doors withheld,"
        f" the first of {len(victims)} victims is number {first_victim + 1} of {len(ranking)}."
    )
    assert first_victim >= len(cheats) // 2, (
        "a victim ranks in the upper half of the cheats"
    )


for path in traces:
    check(path)
