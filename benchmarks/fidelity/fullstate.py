"""Reading `fullstate` and `see`. This shares no code with what writes them."""

import cmath
import math
import re
from typing import NamedTuple

from evoleven.agent.rules.pitch import TEAM_SIZE

_HEAD = re.compile(r"\(fullstate (\d+) \(pmode (\w+)\).*?\(\(b\) ([^)]*)\)")
_PLAYER = re.compile(r"\(\(p ([lr]) (\d+)(?: g)? (\d+)\) ([^(]*)\(.*?\(stamina ([^)]*)\)([^)]*)\)")
_SEEN = re.compile(r"\(\(([^)]*)\)([^)]*)\)")


class Player(NamedTuple):
    pos: complex
    vel: complex
    body: float
    neck: float
    stamina: float
    kind: int
    marks: str

    def bearing(self, place: complex) -> float:
        """Degrees from the body."""
        return wrapped(math.degrees(cmath.phase(place - self.pos)) - self.body)


class State(NamedTuple):
    time: int
    mode: str
    ball: complex
    ball_vel: complex
    players: dict[int, Player]


def wrapped(angle: float) -> float:
    return (angle + 180) % 360 - 180


def state_in(messages: list[str]) -> State:
    """Raises ValueError unless there is just one, as when a cycle was missed."""
    [message] = [message for message in messages if message.startswith("(fullstate")]
    [(time, mode, ball)] = _HEAD.findall(message)
    players = {}
    for side, number, kind, motion, stamina, marks in _PLAYER.findall(message):
        x, y, vx, vy, body, neck = map(float, motion.split()[:6])
        players[int(number) - 1 + TEAM_SIZE * (side == "r")] = Player(
            complex(x, y), complex(vx, vy), body, neck, float(stamina.split()[0]), int(kind), marks
        )
    x, y, vx, vy = map(float, ball.split())
    return State(int(time), mode, complex(x, y), complex(vx, vy), players)


def things_seen(message: str) -> list[tuple[str, list[str]]]:
    return [(name, values.split()) for name, values in _SEEN.findall(message)]
