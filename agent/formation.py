"""Formations: where each player starts, and where they belong for each place of the ball."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from agent.table import ROLES
from evoleven_base.files import read_json

MAX_SAMPLES = 512

Lineup = tuple[complex, ...]


@dataclass(frozen=True)
class Formation:
    """Places are in the team's frame, own goal at -x. Player 1 is the goalie."""

    name: str
    roles: tuple[int, ...]  # for each player, an index into ROLES; the goalie's is not used
    start: Lineup  # at kick-offs
    balls: tuple[complex, ...]  # the sample places of the ball
    lineups: tuple[Lineup, ...]  # one for each of those


@cache
def load_formation(name: str) -> Formation:
    content = read_json(Path(str(files("formations") / f"{name}.json")))
    return Formation(
        name,
        (0, *(ROLES.index(role) for role in content["roles"][1:])),
        tuple(complex(*place) for place in content["start"]),
        tuple(complex(*sample["ball"]) for sample in content["samples"]),
        tuple(tuple(complex(*p) for p in sample["players"]) for sample in content["samples"]),
    )
