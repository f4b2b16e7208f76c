"""`sense_body`, `see` and mates' `hear`, scanned by compiled code, in the server's own terms."""

from itertools import count
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Annotated

import numpy as np

from evoleven.agent.protocol.tokens import (
    CLOSE,
    FAILED,
    OPEN,
    QUOTE,
    SPACE,
    at_number,
    byte_at,
    expect,
    key_of,
    leave_group,
    read_number,
    read_until,
    read_word,
)
from evoleven.agent.rules.flags import LINES, flags
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.rules.vision import NARROW, NORMAL, WIDE
from evoleven.base.jit import kernel
from evoleven.base.records import Array, Record

# The commands that we send, as `sense_body` counts them.
COUNTED = ("dash", "turn", "kick", "catch", "tackle", "move", "turn_neck", "change_view")
TURN_NECK = COUNTED.index("turn_neck")
LANDMARKS = (*flags(), *LINES)
FIRST_LINE = len(LANDMARKS) - len(LINES)

# What kind of thing was seen. A flag that is only felt close by has no name.
FLAG, LINE, BALL, PLAYER, NAMELESS = range(5)
MAX_OBJECTS = 96
MAX_DISTANCE = 1000.0
SAID_LETTERS = 10
ECHO = -1  # in place of a speaker's number: the server repeats to each player what they said


class BodyReport(Record):
    time: int
    view_width: int
    stamina: float
    effort: float
    stamina_reserve: float
    speed: float
    speed_direction: float
    neck: float
    frozen: bool
    hit_ball: bool
    counts: Annotated[Array[int], len(COUNTED)]


class Seen(Record):
    kind: int
    landmark: int  # of a flag or line: its index in LANDMARKS
    team: int  # of a player: the key of the team's name, or 0
    number: int  # of a player, or 0
    goalie: bool  # of a player with a number
    has_change: bool
    distance: float
    direction: float
    distance_change: float
    direction_change: float
    body: float  # of a player with a change: the direction that they stand in
    tackling: bool


class Sight(Record):
    time: int
    count: int
    objects: Annotated[Array[Seen], MAX_OBJECTS]


def _landmark_slots() -> np.ndarray:
    """A hash table, of a size at which no two landmarks collide."""
    size = next(n for n in count(1) if len(set(_LANDMARK_KEYS % n)) == len(LANDMARKS))
    slots = np.zeros(size, np.int8)
    slots[_LANDMARK_KEYS % size] = range(len(LANDMARKS))
    return slots


_LANDMARK_KEYS = np.array([key_of(name) for name in LANDMARKS])
_LANDMARK_SLOTS = _landmark_slots()
_COUNTED_KEYS = np.array([key_of(name) for name in COUNTED])
_BALLS = (key_of("b"), key_of("B"))
_PLAYERS = (key_of("p"), key_of("P"))
_PLAYER_LETTER, _TACKLING_LETTER, _GOALIE_LETTER = b"ptg"
_SENSE_BODY, _SEE, _BALL = map(key_of, ["sense_body", "see", "ball"])
_HEAR, _OUR, _SELF = map(key_of, ["hear", "our", "self"])
_BASE_64 = f"{ascii_uppercase}{ascii_lowercase}{digits}+/".encode()
_LETTER_VALUES = np.array([_BASE_64.find(byte) for byte in range(256)], np.int8)
_VIEW_MODE, _NARROW, _WIDE = map(key_of, ["view_mode", "narrow", "wide"])
_STAMINA, _SPEED, _HEAD_ANGLE = map(key_of, ["stamina", "speed", "head_angle"])
_TACKLE, _FOUL, _COLLISION = map(key_of, ["tackle", "foul", "collision"])
_BODY_PARTS = 6 + len(COUNTED)  # the tackle's part holds its count


@kernel
def _read_heading(data: bytes, wanted: int) -> tuple[int, int]:
    word, at = read_word(data, expect(data, 0, OPEN))
    time, at = read_number(data, at)
    return int(time), at if word == wanted and time >= 0 else FAILED


@kernel
def _read_labelled(data: bytes, at: int) -> tuple[float, int]:
    """The number in a bracket such as `(count 3)`."""
    _, at = read_word(data, expect(data, at, OPEN))
    value, at = read_number(data, at)
    return value, expect(data, at, CLOSE)


@kernel
def _scan_body_part(data: bytes, at: int, name: int, body: BodyReport) -> tuple[bool, int]:
    """Whether this is a part that we read, and where the reading stopped."""
    if name == _VIEW_MODE:
        width, at = read_word(data, read_word(data, at)[1])
        body.view_width = NARROW if width == _NARROW else WIDE if width == _WIDE else NORMAL
    elif name == _STAMINA:
        body.stamina, at = read_number(data, at)
        body.effort, at = read_number(data, at)
        body.stamina_reserve, at = read_number(data, at)
    elif name == _SPEED:
        body.speed, at = read_number(data, at)
        body.speed_direction, at = read_number(data, at)
    elif name == _HEAD_ANGLE:
        body.neck, at = read_number(data, at)
    elif name == _COLLISION:
        body.hit_ball = byte_at(data, at) == OPEN and read_word(data, at + 1)[0] == _BALL
    elif name == _FOUL:
        cycles, at = _read_labelled(data, at)
        body.frozen |= cycles > 0
    else:
        return _scan_count(data, at, name, body)
    return True, at


@kernel
def _scan_count(data: bytes, at: int, name: int, body: BodyReport) -> tuple[bool, int]:
    for index in range(len(_COUNTED_KEYS)):
        if name == _COUNTED_KEYS[index]:
            if name == _TACKLE:
                cycles, at = _read_labelled(data, at)
                body.frozen |= cycles > 0
            done, at = _read_labelled(data, at) if name == _TACKLE else read_number(data, at)
            body.counts[index] = int(done)
            return True, at
    return False, at


@kernel
def scan_body(data: bytes, body: BodyReport) -> bool:
    """Whether `data` is a whole `sense_body`. If not, `body` is left holding nonsense."""
    body.time, at = _read_heading(data, _SENSE_BODY)
    body.frozen = False
    parts = 0
    while byte_at(data, at) == OPEN:
        name, at = read_word(data, at + 1)
        known, at = _scan_body_part(data, at, name, body)
        parts += known
        at = leave_group(data, at)
    return byte_at(data, at) == CLOSE and parts == _BODY_PARTS


@kernel
def _scan_shirt(data: bytes, at: int, seen: Seen) -> int:
    """The rest of a name such as `(p "Team" 1 goalie)`."""
    seen.team, at = read_until(data, expect(data, at, QUOTE), QUOTE)
    if at_number(data, at):
        number, at = read_number(data, at)
        if not 1 <= number <= TEAM_SIZE:
            return FAILED
        seen.number, seen.goalie = int(number), byte_at(data, at) == _GOALIE_LETTER
    return leave_group(data, at)


@kernel
def _scan_name(data: bytes, at: int, seen: Seen) -> int:
    seen.team = seen.number = 0
    if byte_at(data, at) == _PLAYER_LETTER and byte_at(data, at + 1) == SPACE:
        seen.kind = PLAYER
        return _scan_shirt(data, at + 2, seen)
    name, at = read_until(data, at, CLOSE)
    seen.landmark = _LANDMARK_SLOTS[name % len(_LANDMARK_SLOTS)]
    if name == _LANDMARK_KEYS[seen.landmark]:
        seen.kind = FLAG if seen.landmark < FIRST_LINE else LINE
    else:
        seen.kind = BALL if name in _BALLS else PLAYER if name in _PLAYERS else NAMELESS
    return at


@kernel
def _scan_object(data: bytes, at: int, seen: Seen) -> int:
    at = _scan_name(data, expect(data, at, OPEN), seen)
    seen.distance, at = read_number(data, at)
    seen.direction, at = read_number(data, at)
    seen.has_change = False
    if at_number(data, at):
        # One more number alone is the direction of a pointing arm.
        seen.distance_change, at = read_number(data, at)
        if at_number(data, at):
            seen.direction_change, at = read_number(data, at)
            seen.has_change = True
            if at_number(data, at):
                seen.body, at = read_number(data, at)
    while at_number(data, at):
        _, at = read_number(data, at)
    seen.tackling = byte_at(data, at) == _TACKLING_LETTER
    return leave_group(data, at) if 0 <= seen.distance <= MAX_DISTANCE else FAILED


@kernel
def scan_sight(data: bytes, sight: Sight) -> bool:
    """Whether `data` is a whole `see`. If not, `sight` is left holding nonsense."""
    sight.time, at = _read_heading(data, _SEE)
    sight.count = 0
    while byte_at(data, at) == OPEN and sight.count < MAX_OBJECTS:
        at = _scan_object(data, at + 1, sight.objects[sight.count])
        sight.count += 1
    return byte_at(data, at) == CLOSE


@kernel
def _read_speaker(data: bytes, at: int) -> tuple[int, int]:
    source, at = read_word(data, at)  # or else the direction that the voice came from
    if source == _SELF:
        return ECHO, at
    team, at = read_word(data, at)
    number, at = read_number(data, at)
    return int(number), at if team == _OUR and 1 <= number <= TEAM_SIZE else FAILED


@kernel
def scan_speech(data: bytes) -> tuple[int, int, int]:
    """The time, speaker and message of our team's `say_text`. For all else the speaker is 0."""
    time, at = _read_heading(data, _HEAR)
    speaker, at = _read_speaker(data, at)
    message, at = 0, at + 1 if byte_at(data, at) == QUOTE else FAILED
    for _ in range(SAID_LETTERS):
        value = int(_LETTER_VALUES[byte_at(data, at)])
        message, at = message << 6 | value, at + 1 if value >= 0 else FAILED
    return time, speaker if byte_at(data, expect(data, at, QUOTE)) == CLOSE else 0, message
