"""The built-in scenarios, each as a file would give it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH

Plain = dict[str, Any]

_ATTACKERS = (11, 10, 9, 8, 7)
_CORNER_SIZE = 3.0  # metres
_GOALIE = {"number": 1, "x": 50.0, "y": 0.0, "body": 180.0}


def _keepaway(keepers: int, takers: int, size: float) -> Plain:
    """The places of rcssserver's keepaway mode, with the benchmark's unlimited stamina."""
    low, high = (-size / 2, _CORNER_SIZE - size / 2), (size / 2 - _CORNER_SIZE, size / 2)
    places = [(low, low), (high, low), (high, high), *[((-1, 1), (-1, 1))] * (keepers - 3)]
    return {
        "game": "keepaway",
        "ball": {"x": 4 - size / 2, "y": 4 - size / 2},
        "left": {
            "team": "hand-coded",
            "players": [{"number": n, "x": x, "y": y} for n, (x, y) in enumerate(places, 2)],
            "shuffled": True,
        },
        "right": {
            "team": "takers",
            "players": [{"number": 2 + n, "x": low, "y": high} for n in range(takers)],
        },
        "ends": {
            "area": {"x": (-size / 2, size / 2), "y": (-size / 2, size / 2)},
            "captured": 4,
            "cycles": 3000,
        },
        "reward": {"cycle": 0.1},
        "parameters": {"use_offside": False},
        "tireless": True,
    }


def _offense(attackers: int, defenders: int) -> Plain:
    near_ball = {"from_ball": True, "x": (-12, 12), "y": (-12, 12)}
    backs = [{"number": n, "x": (42, 52), "y": (-27, 27)} for n in range(2, defenders + 1)]
    return {
        "ball": {"x": (0.5, 10.5), "y": (-27.2, 27.2)},
        "left": {
            "team": "expert" if attackers > 1 else "scripted",  # plain mates are of little help
            "players": [{"number": n, **near_ball} for n in _ATTACKERS[:attackers]],
        },
        "right": {"team": "expert", "players": [_GOALIE, *backs][:defenders]},
        "ends": {
            "area": {"x": (0, HALF_LENGTH + 1), "y": (-HALF_WIDTH, HALF_WIDTH)},
            "captured": 2,
            "untouched": 100,
        },
        "parameters": {"use_offside": False},
    }


def _about(number: int, x: float, y: float, body: float) -> Plain:
    return {"number": number, "x": (x - 2, x + 2), "y": (y - 2, y + 2), "body": body}


def _corner() -> Plain:
    attackers = {6: (30, 0), 7: (42, -24), 8: (40, 6), 10: (45, 2), 11: (44, -8)}
    defenders = {2: (47, 4), 3: (48, -5), 4: (43, 0), 5: (46, -14)}
    taker = {"number": 9, "x": 52.5, "y": -34.0, "body": 135.0}
    return {
        "mode": "corner_kick_l",
        "ball": {"x": 51.5, "y": -33.0},
        "left": {
            "team": "expert",
            "players": [taker, *(_about(n, x, y, -60) for n, (x, y) in attackers.items())],
        },
        "right": {
            "team": "expert",
            "players": [_GOALIE, *(_about(n, x, y, -90) for n, (x, y) in defenders.items())],
        },
        "ends": {"area": {"x": (15, 55), "y": (-35, 35)}, "captured": 2, "cycles": 250},
    }


def _counter_attack() -> Plain:
    carrier = {"number": 11, "from_ball": True, "x": -0.7, "body": 0.0}
    defenders = [_about(2, 18, 7, 180), _about(3, 18, -7, 180), _about(6, -14, 0, 0)]
    return {
        "ball": {"x": (-4, 0), "y": (-6, 6)},
        "left": {
            "team": "expert",
            "players": [carrier, _about(9, -2, -16, 0), _about(10, -2, 16, 0)],
        },
        "right": {"team": "expert", "players": [_GOALIE, *defenders]},
        "ends": {"captured": 2, "cycles": 200},
    }


def _match() -> Plain:
    return {"mode": "before_kick_off", "ends": {"cycles": None, "goal": False, "whistle": False}}


BUILTIN_SCENARIOS: dict[str, Callable[[], Plain]] = {
    "keepaway-3v2": partial(_keepaway, 3, 2, 20.0),
    "keepaway-4v3": partial(_keepaway, 4, 3, 25.0),
    "keepaway-5v4": partial(_keepaway, 5, 4, 30.0),
    **{f"offense-{a}v{d}": partial(_offense, a, d) for a in range(1, 6) for d in range(5)},
    "corner": _corner,
    "counter-attack": _counter_attack,
    "match": _match,
}
