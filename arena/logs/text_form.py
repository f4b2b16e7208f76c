"""Text logs of versions 4 to 6, with one bracketed record a line."""

import re
from io import BufferedReader

from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.arena.logs.frames import NUMBERS, Frames
from evoleven.base.errors import EvolevenError

MAX_LINE_BYTES = 2**18
MAX_LINES = 400_000

_KIND = re.compile(rb"\((\w+) ")
_SHOW = re.compile(rb"\(show (\d{1,9}) \(\(b\) (\S++) (\S++) (\S++) ([^ )]++)\)")
# A player's arm, focus point and heeded player are optional, and we have no use for them.
# librcsc writes the last as `(fl 11)`, and rcssserver as `(f l 11)`.
_PLAYER = re.compile(
    rb" \(\(([lr] \d++)\) \S++ (\w{1,10}+) (\S++) (\S++) \S++ \S++ (\S++) (\S++) [^(]*+"
    rb"\(v . ([^)]++)\) (?:\(fp [^)]*+\) )?\(s (\S++) [^)]*+\) ?(?:\(f[^)]*+\) )?\(c [^)]*+\)\)"
)
_LABELS = tuple(b"%c %d" % (side, n + 1) for side in b"lr" for n in range(TEAM_SIZE))
_ABSENT = (b"0",) * (1 + len(NUMBERS))

_MODE = re.compile(rb"\(playmode \d+ (\w{1,40})\)")
_TEAM = re.compile(rb"\(team \d+ (\S+) (\S+)((?: \d{1,6}){2}|(?: \d{1,6}){6})\)")
_MESSAGE = re.compile(rb'\(msg \d+ \d+ "(.*)"\)')
_BALL_DECAY = re.compile(rb"\(ball_decay (0\.\d+)\)")


def read_text_form(stream: BufferedReader, frames: Frames) -> None:
    if len(stream.readline(64).strip()) > len("ULG6"):
        raise EvolevenError("this is a game log of an unknown version")
    number = 1
    while line := stream.readline(MAX_LINE_BYTES + 1):
        number += 1
        if len(line) > MAX_LINE_BYTES:
            raise EvolevenError(
                f"line {number}: longer than the limit of {MAX_LINE_BYTES >> 10} kB"
            )
        if number > MAX_LINES:
            raise EvolevenError(f"larger than the limit of {MAX_LINES:,} lines")
        try:
            _take(line.strip(), frames)
        except (ValueError, OverflowError):
            if line.endswith(b"\n"):
                start = ascii(line.strip()[:30].decode(errors="replace"))
                raise EvolevenError(f"line {number}: damaged; it starts {start}") from None


def _groups(match: re.Match[bytes] | None) -> tuple[bytes, ...]:
    if match is None:
        raise ValueError
    return match.groups()


def _take(line: bytes, frames: Frames) -> None:
    """Raises ValueError for a bad line, and then keeps none of it."""
    [kind] = _groups(_KIND.match(line)) if line else [b""]
    if kind == b"show":
        _show(line, frames)
    elif kind == b"playmode":
        frames.set_mode(_groups(_MODE.fullmatch(line))[0].decode())
    elif kind == b"team":
        *names, score = _groups(_TEAM.fullmatch(line))
        left, right, *penalties = map(int, score.split())  # scored and missed, for each side
        frames.set_names(
            [None if name == b"null" else name.decode(errors="replace") for name in names]
        )
        frames.score, frames.shoot_out = (
            (left, right),
            (penalties[0], penalties[2]) if penalties else None,
        )
    elif kind == b"msg" and (message := _MESSAGE.fullmatch(line)):
        frames.take_message(message[1].decode(errors="replace"))
    elif kind == b"server_param" and (decay := _BALL_DECAY.search(line)):
        frames.ball_decay = float(decay[1])


def _show(line: bytes, frames: Frames) -> None:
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
    states = [int(state, 16) for state in pieces[:: len(_ABSENT)]]
    del pieces[:: len(_ABSENT)]
    frames.add(int(time), map(float, ball), states, map(float, pieces))


def _in_order(labels: tuple[bytes, ...], fields: list[bytes]) -> list[bytes]:
    """The fields of all 22 players, for a line that shuffles them or leaves some out."""
    size = len(_ABSENT)
    listed = {label: fields[size * n : size * (n + 1)] for n, label in enumerate(labels)}
    if len(listed) < len(labels) or not listed.keys() <= set(_LABELS):
        raise ValueError
    return [field for label in _LABELS for field in listed.get(label, _ABSENT)]
