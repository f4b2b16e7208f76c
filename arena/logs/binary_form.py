"""Binary logs of version 3: C structures, big-endian and padded, each after a number for its kind.

This form has no cards and no score for a shoot-out. A player who was sent off is marked as
discarded, and the penalties can be counted from the play modes.
"""

import math
import struct
from io import BufferedReader

import numpy as np

from evoleven.agent.rules.modes import NUMBERED_MODES
from evoleven.agent.rules.pitch import PLAYERS
from evoleven.arena.logs.frames import Frames
from evoleven.arena.logs.game_log import State
from evoleven.base.errors import EvolevenError

_SHOW, _MESSAGE, _DRAWING, _BLANK, _MODE, _TEAMS, _TYPE, _SERVER_PARAM, _PLAYER_PARAM = range(1, 10)
_MOST_RECORDS = 400_000
_SCALE = 65536.0  # units in a metre, a radian, or one of stamina
_DISCARDED = 0x100
_BALL_DECAY_AT = 108  # bytes into the server's parameters

_PLAYER = np.dtype(
    {
        "names": ["state", "x", "y", "body", "neck", "vw", "stamina"],
        "formats": [">u2", *[">i4"] * 6],
        "offsets": [0, 4, 8, 20, 24, 28, 36],
        "itemsize": 64,
    }
)
_FRAME = np.dtype([("ball", ">i4", 4), ("players", _PLAYER, PLAYERS), ("time", ">u2"), ("", "V2")])
_UNITS = np.array([1, 1, *[math.degrees(1)] * 3, 1]) / _SCALE
_TEAM_PAIR = struct.Struct(">16sH16sH")
_MESSAGE_HEAD = struct.Struct(">2xH")
_SIZES = {
    _SHOW: _FRAME.itemsize,
    _MESSAGE: _MESSAGE_HEAD.size,
    _DRAWING: 74,
    _BLANK: 0,
    _MODE: 1,
    _TEAMS: _TEAM_PAIR.size,
    _TYPE: 88,
    _SERVER_PARAM: 396,
    _PLAYER_PARAM: 132,
}


def _take(stream: BufferedReader, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise EOFError
    return data


def read_binary_form(stream: BufferedReader, frames: Frames) -> None:
    frames.has_yellow_cards = False
    stream.read(len("ULG3"))
    for number in range(1, _MOST_RECORDS):
        try:
            kind = int.from_bytes(_take(stream, 2))
            _read_record(kind, _take(stream, _SIZES[kind]), stream, frames)
        except EOFError:
            return
        except (ValueError, OverflowError, LookupError):
            raise EvolevenError(f"record {number} is damaged") from None
    raise EvolevenError(f"more than the limit of {_MOST_RECORDS:,} records")


def _read_record(kind: int, data: bytes, stream: BufferedReader, frames: Frames) -> None:
    if kind == _SHOW:
        [frame] = np.frombuffer(data, _FRAME)
        players = np.array(frame["players"].tolist())
        states = players[:, 0] | (players[:, 0] & _DISCARDED != 0) * int(State.RED_CARD)
        numbers = (players[:, 1:] * _UNITS).ravel().tolist()
        frames.add(frame["time"], frame["ball"] / _SCALE, states.tolist(), numbers)
    elif kind == _MODE:
        _count_penalties(frames, mode := NUMBERED_MODES[data[0]])
        frames.set_mode(mode)
    elif kind == _TEAMS:
        left, left_goals, right, right_goals = _TEAM_PAIR.unpack(data)
        frames.set_names([_text(left), _text(right)])
        frames.score = left_goals, right_goals
    elif kind == _MESSAGE:
        frames.take_message(_text(_take(stream, *_MESSAGE_HEAD.unpack(data))))
    elif kind == _SERVER_PARAM:
        decay = round(struct.unpack_from(">i", data, _BALL_DECAY_AT)[0] / _SCALE, 4)
        frames.ball_decay = decay if 0 < decay < 1 else frames.ball_decay


def _text(data: bytes) -> str:
    return data.partition(b"\0")[0].decode(errors="replace")


def _count_penalties(frames: Frames, mode: str) -> None:
    """When the right side wins before sudden death, time_over takes the last penalty's place."""
    unsettled = frames.mode in ("penalty_setup_r", "penalty_ready_r", "penalty_taken_r")
    if mode == "time_over" and unsettled:
        mode = "penalty_score_r"
    if mode.startswith(("penalty_score", "penalty_miss")) and mode != frames.mode:
        left, right = frames.shoot_out or (0, 0)
        frames.shoot_out = left + (mode == "penalty_score_l"), right + (mode == "penalty_score_r")
