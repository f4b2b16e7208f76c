"""The minds in a batch of snapshots, as messages for the log."""

from base64 import b64encode
from typing import Any

import numpy as np

from evoleven.agent.beliefs.world import FAR, HOLD, NO_ONE, SHOT, TOO_LATE
from evoleven.agent.rules.pitch import HALF_LENGTH, LEFT, PLAYERS, RIGHT, TEAM_SIZE
from evoleven.arena.logs import thoughts
from evoleven.arena.logs.game_log import CHOICES_MESSAGE
from evoleven.arena.logs.numerals import filled
from evoleven.arena.logs.thoughts import (
    BELIEFS_MESSAGE,
    NO_OPTION,
    STEPS_PER_METRE,
    WEIGHING_MESSAGE,
)

_SIDES = np.repeat([LEFT, RIGHT], TEAM_SIZE)
_CHOICES = f"({CHOICES_MESSAGE}{2 * PLAYERS * ' %d'})"
_LARGEST = 2**15 - 1


def mind_messages(snapshots: Any) -> list[list[bytes]]:
    """For each snapshot: the players' choices, their beliefs, and any options weighed."""
    choices = np.stack([snapshots["cells"], snapshots["actions"]], -1).reshape(len(snapshots), -1)
    beliefs = np.zeros(len(snapshots), thoughts.BELIEFS)
    _believe(beliefs["ball"], snapshots["balls"] * _SIDES, snapshots["ball_ages"])
    both = zip(filled(_CHOICES, choices), _messages(BELIEFS_MESSAGE, beliefs), strict=True)
    messages = list(map(list, both))
    rows, players = np.nonzero(snapshots["on_ball"])
    weighings = _messages(WEIGHING_MESSAGE, _weighings(snapshots, rows, players))
    for row, message in zip(rows.tolist(), weighings, strict=True):
        messages[row].append(message)
    return messages


def _messages(kind: str, records: Any) -> list[bytes]:
    rows = records.view(np.uint8).reshape(-1, records.itemsize)
    return [b"(%b %b)" % (kind.encode(), b64encode(row)) for row in rows]


def _steps(values: Any, per_unit: int) -> Any:
    return np.clip(np.round(values * per_unit), -_LARGEST, _LARGEST)


def _place(records: Any, places: Any) -> None:
    records["x"], records["y"] = _steps(np.stack([places.real, places.imag]), STEPS_PER_METRE)


def _believe(records: Any, places: Any, ages: Any) -> None:
    _place(records, places)
    records["age"] = np.minimum(ages, thoughts.OLDEST)


def _weighings(snapshots: Any, rows: Any, players: Any) -> Any:
    weighed, each = snapshots["weighings"][rows, players], np.arange(len(rows))
    options, sides = weighed["options"], _SIDES[players, None]
    records = np.zeros(len(rows), thoughts.WEIGHING)
    records["player"], records["played"] = players, snapshots["plays"][rows, players]
    records["touches"] = options["touches"][each, records["played"]]

    first_mate = players[:, None] // TEAM_SIZE * TEAM_SIZE
    decay = snapshots["game"]["server"]["ball_decay"][0]
    kept = records["options"]
    _place(kept, _ends(snapshots["balls"][rows, players, None], options, decay) * sides)
    kept["chance"] = np.where(options["worth"] > -FAR, _steps(options["chance"], 100), NO_OPTION)
    kept["worth"] = _steps(options["worth"], thoughts.STEPS_PER_GOAL)
    receivers = options["receiver"]
    kept["receiver"] = np.where(receivers == NO_ONE, NO_ONE, receivers + first_mate)

    places, ages = weighed["x"] + 1j * weighed["y"], weighed["age"]
    places[each, players % TEAM_SIZE], ages[each, players % TEAM_SIZE] = weighed["me"], 0
    slots = each[:, None], (np.arange(PLAYERS) + first_mate) % PLAYERS  # mates come first in a mind
    _believe(records["players"], places[slots] * sides, ages[slots])
    return records


def _ends(ball: Any, options: Any, decay: float) -> Any:
    """Where each option would take the ball. Shots and shielding touches count no cycles."""
    velocity = options["velocity"]
    rolls = np.cumsum([0, *decay ** np.arange(TOO_LATE)]).take(options["cycles"], mode="clip")
    rolls[:, HOLD] = 1
    rolls[:, SHOT] = (HALF_LENGTH - ball[:, 0].real) / np.maximum(velocity[:, SHOT].real, 1e-3)
    return ball + velocity * rolls
