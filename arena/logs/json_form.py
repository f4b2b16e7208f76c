"""rcssserver 19's JSON logs: one array, read an entry at a time as it may be unfinished."""

import json
import re
from collections.abc import Iterator
from io import BufferedReader, TextIOWrapper
from operator import itemgetter
from typing import Any

from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.arena.logs.frames import NUMBERS, Frames
from evoleven.base.errors import EvolevenError

_LONGEST_ENTRY = 2**18  # characters
_MOST_ENTRIES = 400_000
_BETWEEN = re.compile(r"[\s,]*")
_MODE = re.compile(r"\w{1,40}", re.ASCII)
_SLOTS = {(side, n + 1): n + TEAM_SIZE * (side == "r") for side in "lr" for n in range(TEAM_SIZE)}
_numbers_of = itemgetter(*NUMBERS)


def read_json_form(stream: BufferedReader, frames: Frames) -> None:
    for number, entry in _entries(TextIOWrapper(stream, "utf-8", errors="replace")):
        if number == 1 and not (isinstance(entry, dict) and "version" in entry):
            raise EvolevenError("this is JSON, but not a game log of rcssserver 19")
        try:
            for kind, content in entry.items():
                if kind in _HANDLERS:
                    _HANDLERS[kind](content, frames)
        except (ValueError, OverflowError, TypeError, LookupError, AttributeError):
            raise _damage(number) from None


def _damage(number: int) -> EvolevenError:
    return EvolevenError(f"entry {number} of the JSON array is damaged")


def _entries(file: TextIOWrapper) -> Iterator[tuple[int, Any]]:
    decoder, text, place, more = json.JSONDecoder(), "", 1, True
    for number in range(1, _MOST_ENTRIES):
        if more and len(text) - place < _LONGEST_ENTRY:
            chunk = file.read(2 * _LONGEST_ENTRY)
            more = len(chunk) == 2 * _LONGEST_ENTRY
            text, place = (text + chunk)[place:], 0
        place += len(_BETWEEN.match(text, place)[0])  # type: ignore[index]
        try:
            entry, place = decoder.raw_decode(text, place)
        except json.JSONDecodeError as error:
            # With no entry after it, this is the closing bracket or where the log was cut short.
            if more or "{" in text[error.pos :]:
                raise _damage(number) from None
            return
        except (ValueError, RecursionError):
            raise _damage(number) from None
        yield number, entry
    raise EvolevenError(f"more than the limit of {_MOST_ENTRIES:,} entries")


def _show(show: Any, frames: Frames) -> None:
    states, numbers = [0] * PLAYERS, [(0,) * len(NUMBERS)] * PLAYERS
    for player in show["players"]:
        slot = _SLOTS[player["side"], player["unum"]]
        states[slot], numbers[slot] = player["state"], _numbers_of(player)
    ball = [show["ball"][name] for name in ("x", "y", "vx", "vy")]
    frames.add(show["time"], ball, states, (number for each in numbers for number in each))


def _playmode(playmode: Any, frames: Frames) -> None:
    frames.set_mode(_MODE.fullmatch(playmode["mode"])[0])  # type: ignore[index]


def _team(teams: Any, frames: Frames) -> None:
    left, right = teams["l"], teams["r"]
    frames.set_names([team["name"] and str(team["name"]) for team in (left, right)])
    frames.score = int(left["score"]), int(right["score"])
    if "pen_score" in left or "pen_score" in right:
        frames.shoot_out = int(left.get("pen_score", 0)), int(right.get("pen_score", 0))


def _server_param(parameters: Any, frames: Frames) -> None:
    if 0 < parameters.get("ball_decay", 0) < 1:
        frames.ball_decay = parameters["ball_decay"]


_HANDLERS = {
    "show": _show,
    "playmode": _playmode,
    "team": _team,
    "server_param": _server_param,
    "msg": lambda message, frames: frames.take_message(message["message"]),
}
