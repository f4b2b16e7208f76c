"""What our players believed and weighed, as a log keeps it.

There is too much of it for words, so each message holds one little-endian record in base64. Places
are x and y in the server's frame, in STEPS_PER_METRE.
"""

from base64 import b64decode
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from evoleven.agent.beliefs.world import OPTION_NAMES
from evoleven.agent.rules.pitch import PLAYERS

STEPS_PER_METRE = 10
STEPS_PER_GOAL = 10_000  # an option's worth is a rough chance of scoring
OLDEST = 99  # cycles; anything older is not known
NO_OPTION = -1

BELIEFS_MESSAGE = "evoleven_beliefs"
WEIGHING_MESSAGE = "evoleven_weighing"

# Where a player takes something to be, and how many cycles ago they saw it.
_BELIEF = np.dtype([("x", "<i2"), ("y", "<i2"), ("age", "<i2")])
# Where the ball would end up, the percentage chance of that or NO_OPTION, and who would have it.
_OPTION = np.dtype(
    [("x", "<i2"), ("y", "<i2"), ("chance", "<i2"), ("worth", "<i2"), ("receiver", "<i2")]
)
BELIEFS = np.dtype([("ball", _BELIEF, PLAYERS)])  # each player's, in every cycle
WEIGHING = np.dtype(  # of a player who has the ball
    [
        ("player", "<i2"),
        ("played", "<i2"),  # an index into the options, or NOT_PLAYED
        ("touches", "<i2"),  # that the option played still needs
        ("options", _OPTION, len(OPTION_NAMES)),
        ("players", _BELIEF, PLAYERS),
    ]
)
RECORDS = {BELIEFS_MESSAGE: BELIEFS, WEIGHING_MESSAGE: WEIGHING}


class Notes(NamedTuple):
    """Records of one kind, and the frame that each was made on seeing."""

    frames: Any
    records: Any


class Thoughts:
    """Gathers a log's messages of these kinds."""

    def __init__(self) -> None:
        self._frames: dict[str, list[int]] = defaultdict(list)
        self._bytes: dict[str, bytearray] = defaultdict(bytearray)

    def add(self, kind: str, frame: int, text: str) -> None:
        record = b64decode(text, validate=True)
        if len(record) != RECORDS[kind].itemsize or frame < 0:
            raise ValueError
        self._frames[kind].append(frame)
        self._bytes[kind] += record

    def __getitem__(self, kind: str) -> Notes:
        records = np.frombuffer(bytes(self._bytes[kind]), RECORDS[kind])
        return Notes(np.array(self._frames[kind], int), records)
