"""Reads a game log, ours or rcssserver's.

A log that stops short is read as far as it goes. Damage anywhere else is an error that names the
line, since statistics with a hole in them would be silently wrong.
"""

import re
from array import array
from collections.abc import Callable
from pathlib import Path

import numpy as np

from evoleven.agent.rules.params import ServerParams
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.arena.logs.game_log import CHOICES_MESSAGE, NO_CHOICE, TEAM_MESSAGE, GameLog, Legend
from evoleven.arena.logs.lines import log_lines
from evoleven.base.errors import EvolevenError

MAX_FRAMES = 100_000
LARGEST_NUMBER = 1e6

_KIND = re.compile(rb"\((\w+) ")
_SHOW = re.compile(rb"\(show (\d{1,9}) \(\(b\) (\S++) (\S++) (\S++) ([^ )]++)\)")
# A player's pointing arm and focus point are optional, and we have no use for them.
_PLAYER = re.compile(
    rb" \(\(([lr] \d++)\) \S++ (\w{1,10}+) (\S++) (\S++) \S++ \S++ (\S++) (\S++) [^(]*+"
    rb"\(v . ([^)]++)\) (?:\(fp [^)]*+\) )?\(s (\S++) [^)]*+\) ?(?:\(f [^)]*+\) )?\(c [^)]*+\)\)"
)
_NUMBERS = 6  # x, y, body, neck, view width, stamina
_LABELS = tuple(b"%c %d" % (side, n + 1) for side in b"lr" for n in range(TEAM_SIZE))
_ABSENT = (b"0",) * (1 + _NUMBERS)

_MODE = re.compile(rb"\(playmode \d+ (\w{1,40})\)")
_TEAM = re.compile(rb"\(team \d+ (\S+) (\S+)((?: \d{1,6}){2}|(?: \d{1,6}){6})\)")
_MESSAGE = re.compile(rb'\(msg \d+ \d+ "\((\w+) (.*)\)"\)')
_BALL_DECAY = re.compile(rb"\(ball_decay (0\.\d+)\)")


def read_log(path: Path) -> GameLog:
    reading = _Reading()
    for number, line in log_lines(path):
        try:
            reading.take(line.strip())
        except (ValueError, OverflowError):
            if line.endswith(b"\n"):
                start = ascii(line.strip()[:30].decode(errors="replace"))
                raise EvolevenError(f"{path}: line {number}: damaged; it starts {start}") from None
        if len(reading.modes) > MAX_FRAMES:
            raise EvolevenError(f"{path}: more than the limit of {MAX_FRAMES:,} cycles")
    if not reading.modes:
        raise EvolevenError(f"{path}: the log ends before the first cycle of play")
    return reading.finish(path)


def _groups(match: re.Match[bytes] | None) -> tuple[bytes, ...]:
    if match is None:
        raise ValueError
    return match.groups()


class _Reading:
    """Gathers lines. Each handler raises ValueError for a bad line, and then keeps none of it."""

    def __init__(self) -> None:
        self.names = ["", ""]
        self.score = [0, 0]  # then penalties scored and missed, for each side
        self.mode = "before_kick_off"
        self.complete = False
        self.ball_decay = ServerParams.ball_decay
        self.legends: dict[bytes, Legend] = {}
        self.modes: list[str] = []
        self.clocks = array("q")  # time and goals
        self.balls = array("d")
        self.states = array("i")
        self.numbers = array("d")
        self.choices: dict[int, array[int]] = {}
        self.handlers: dict[bytes, Callable[[bytes], None]] = {
            b"show": self._show,
            b"playmode": self._playmode,
            b"team": self._team,
            b"msg": self._message,
            b"server_param": self._server_param,
        }

    def take(self, line: bytes) -> None:
        if line:
            [kind] = _groups(_KIND.match(line))
            if kind in self.handlers:
                self.handlers[kind](line)

    def _show(self, line: bytes) -> None:
        time, *ball = _groups(_SHOW.match(line))
        # Splitting yields what lies between players too, where damage would show.
        pieces = _PLAYER.split(line)
        stride = _PLAYER.groups + 1
        between = pieces[::stride]
        if not _SHOW.fullmatch(between[0]) or between[-1] != b")" or any(between[1:-1]):
            raise ValueError
        del pieces[::stride]
        labels = tuple(pieces[:: stride - 1])
        del pieces[:: stride - 1]
        if labels != _LABELS:
            pieces = _in_order(labels, pieces)
        states = array("i", [int(state, 16) for state in pieces[:: len(_ABSENT)]])
        del pieces[:: len(_ABSENT)]
        numbers, motion = array("d", map(float, pieces)), array("d", map(float, ball))
        self.states += states
        self.numbers += numbers
        self.balls += motion
        self.clocks.extend((int(time), *self.score[:2]))
        self.modes.append(self.mode)

    def _playmode(self, line: bytes) -> None:
        self.mode = _groups(_MODE.fullmatch(line))[0].decode()
        self.complete |= self.mode == "time_over"

    def _team(self, line: bytes) -> None:
        *names, score = _groups(_TEAM.fullmatch(line))
        self.score = [int(number) for number in score.split()]
        for side, name in enumerate(names):
            if name != b"null":
                self.names[side] = name.decode(errors="replace")

    def _message(self, line: bytes) -> None:
        if message := _MESSAGE.fullmatch(line):
            kind, text = message[1].decode(), message[2]
            if kind == TEAM_MESSAGE:
                self.legends[text[:1]] = Legend.model_validate_json(text[2:])
            elif kind == CHOICES_MESSAGE:
                choices = array("i", map(int, text.split()))
                if len(choices) != 2 * PLAYERS or not self.modes:
                    raise ValueError
                self.choices[len(self.modes) - 1] = choices

    def _server_param(self, line: bytes) -> None:
        if decay := _BALL_DECAY.search(line):
            self.ball_decay = float(decay[1])

    def finish(self, path: Path) -> GameLog:
        frames = len(self.modes)
        clocks = np.frombuffer(self.clocks, np.int64).reshape(frames, -1)
        balls = np.frombuffer(self.balls).reshape(frames, -1)
        numbers = np.frombuffer(self.numbers).reshape(frames, PLAYERS, _NUMBERS)
        sane = (abs(balls) < LARGEST_NUMBER).all(1) & (abs(numbers) < LARGEST_NUMBER).all((1, 2))
        if not sane.all():
            raise EvolevenError(f"{path}: cycle {clocks[sane.argmin(), 0]}: an impossible number")
        choices = np.full((frames, PLAYERS, 2), NO_CHOICE, np.int32)
        for frame, row in self.choices.items():
            choices[frame].flat = row
        legends = self.legends.get(b"l"), self.legends.get(b"r")
        left, right = (
            legend.name if legend else name
            for legend, name in zip(legends, self.names, strict=True)
        )
        body, neck, view_width, stamina = np.moveaxis(numbers[..., 2:], 2, 0).astype(np.float32)
        return GameLog(
            names=(left, right),
            score=(self.score[0], self.score[1]),
            shoot_out=(self.score[2], self.score[4]) if self.score[2:] else None,
            complete=self.complete,
            ball_decay=self.ball_decay,
            legends=legends,
            time=clocks[:, 0],
            mode=np.array(self.modes, object),
            goals=clocks[:, 1:],
            ball=balls[:, 0] + 1j * balls[:, 1],
            ball_velocity=balls[:, 2] + 1j * balls[:, 3],
            state=np.frombuffer(self.states, np.int32).reshape(frames, PLAYERS),
            place=numbers[..., 0] + 1j * numbers[..., 1],
            body=body,
            neck=neck,
            view_width=view_width,
            stamina=stamina,
            cell=choices[..., 0],
            action=choices[..., 1],
        )


def _in_order(labels: tuple[bytes, ...], fields: list[bytes]) -> list[bytes]:
    """The fields of all 22 players, for a line that shuffles them or leaves some out."""
    size = len(_ABSENT)
    listed = {label: fields[size * n : size * (n + 1)] for n, label in enumerate(labels)}
    if len(listed) < len(labels) or not listed.keys() <= set(_LABELS):
        raise ValueError
    return [field for label in _LABELS for field in listed.get(label, _ABSENT)]
