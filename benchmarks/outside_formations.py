"""Checks that every formation file under some folders loads and keeps its own samples.

    python benchmarks/outside_formations.py path/to/helios-base path/to/Pyrus2D

The samples are read a second time here, by patterns that share nothing with the product's readers.
"""

import json
import re
import sys
from pathlib import Path

from evoleven.agent.beliefs.positioning import required_place
from evoleven.agent.team.formation_file import load_formation
from evoleven.agent.team.triangles import positioning_of
from evoleven.base.errors import EvolevenError

TOLERANCE = 1e-6  # metres
ROW = re.compile(r"^ *(Ball|\d+) +(?:[A-Za-z]+ +)?(-?[\d.e-]+) +(-?[\d.e-]+) *$", re.MULTILINE)
CSV_ROW = re.compile(r"^(Position|\d+),(.*)$", re.MULTILINE)


def own_samples(text: str) -> list[list[complex]]:
    """Each sample as the ball and then the eleven players. A formula has none."""
    if text.lstrip().startswith("{"):
        keys = ["ball", *map(str, range(1, 12))]
        return [[complex(s[k]["x"], s[k]["y"]) for k in keys] for s in json.loads(text)["data"]]
    if text.startswith(("Formation UvA", "Formation BPN")):
        return []
    if rows := CSV_ROW.findall(text):
        numbers = [
            [0.0, 0.0] * (start == "Position") + list(map(float, row.split(",")))
            for start, row in rows
        ]
        return [list(map(complex, row[::2], row[1::2])) for row in numbers]
    places = [complex(float(x), float(y)) for _, x, y in ROW.findall(text)]
    if len(places) == 11:
        return [[0j, *places]]
    assert places, "the check cannot read this file's samples"
    return [places[start : start + 12] for start in range(0, len(places), 12)]


def main(folders: list[str]) -> int:
    paths = [path for folder in folders for path in sorted(Path(folder).rglob("*.conf"))]
    paths = [path for path in paths if "formation" in str(path.parent).lower()]
    failures = formulas = count = 0
    worst = 0.0
    for path in paths:
        try:
            positioning = positioning_of(load_formation(path))
        except EvolevenError as error:
            print(error)
            failures += 1
            continue
        samples = own_samples(path.read_text())
        formulas += not samples
        count += len(samples)
        for ball, *places in samples:
            for player, place in enumerate(places):
                worst = max(worst, abs(required_place(positioning, player, ball) - place))
    print(f"{len(paths) - failures} of {len(paths)} files load; {formulas} hold a formula")
    print(f"{count} samples; the worst error is {worst:.1e} m")
    return int(not paths or failures > 0 or worst > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
