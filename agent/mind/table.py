"""The situation-to-action table of Fernández, Cotta and Campaña, in words."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import product
from typing import NamedTuple


class Action(IntEnum):
    GO_BACK = 0
    LOOK_FOR_BALL = 1
    INTERCEPT = 2
    LOOK_AROUND = 3
    SHOOT = 4
    PASS_CLOSEST = 5
    PASS_FARTHEST = 6
    KICK_OUT = 7
    DRIVE = 8


ACTION_NAMES = tuple(action.name.lower() for action in Action)


class FinerAction(IntEnum):
    """Built in too, for a team that lists them beside the paper's nine."""

    BEST_PLAY = 9
    BEST_SHOT = 10
    BEST_PASS = 11
    BEST_DRIBBLE = 12
    WIN_BALL = 13
    BLOCK = 14
    MARK = 15
    TACKLE = 16
    FIND_SPACE = 17
    HOLD_SHAPE = 18
    SEARCH = 19


BUILT_IN_ACTIONS = ACTION_NAMES + tuple(action.name.lower() for action in FinerAction)
FIRST_USER_SKILL = len(BUILT_IN_ACTIONS)
MAX_ACTIONS = 256
MAX_CELLS = 20_000


class Feature(NamedTuple):
    name: str
    values: tuple[str, ...]


FEATURES = (
    Feature("advantage", ("yes", "no")),
    Feature("kickable", ("no", "yes")),
    Feature("place", ("own", "rival", "middle")),
    Feature("closest", ("me", "mate", "rival", "unknown")),
    Feature("ball", ("own", "rival", "middle")),
)
DUTY = Feature("duty", ("attack", "defend", "race", "stop", "tackle"))


def situations(features: Sequence[Feature]) -> list[dict[str, str]]:
    """Every cell's situation, in the table's order: mixed radix, with the last feature fastest."""
    names = [feature.name for feature in features]
    rows = product(*(feature.values for feature in features))
    return [dict(zip(names, row, strict=True)) for row in rows]
