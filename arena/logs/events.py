"""What happened to the ball, as a log shows it: touches, passes, shots, turnovers and goals.

A touch shows in the frame after it. A *move* is one team's unbroken run of touches, and a goal is
put down to the way in which its move began.
"""

from types import SimpleNamespace
from typing import Any, NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.rules.modes import Mode, is_restart
from evoleven.agent.rules.pitch import HALF_LENGTH, LEFT, NOBODY, PLAYERS, RIGHT, TEAM_SIZE
from evoleven.arena import chronicle as notes
from evoleven.arena.chronicle import Chronicle, side_of
from evoleven.arena.engine.state import NO_ONE
from evoleven.arena.logs.game_log import GameLog, State
from evoleven.base.records import new

SUFFIXES = {LEFT: "_l", RIGHT: "_r"}
SIDE_NAMES = {LEFT: "left", RIGHT: "right"}
RESTARTS = tuple(mode.name.lower() for mode in Mode if is_restart(mode))
# By thirds of the pitch, as the team that lost the ball sees them
LOSSES = ("lost_in_attack", "lost_in_midfield", "lost_in_defence")
LOOSE_BALL = "loose_ball"  # a drop ball, or a log that starts in open play
ORIGINS = (*RESTARTS, *LOSSES, LOOSE_BALL)

_CALLS = {"foul_charge": "foul", "foul_push": "foul", "offside": "offside"}
_CALLS |= {kind: kind for kind in RESTARTS}
_SIDES = {suffix: side for side, suffix in SUFFIXES.items()}


class Event(TypedDict):
    """All have every key, so that a list of them is a table."""

    kind: str
    frame: int
    time: int
    side: str
    team: str
    player: int | None
    x: float
    y: float
    receiver: int | None  # of a pass
    origin: str | None  # of a goal, and where its move began
    origin_x: float | None
    origin_y: float | None


class Story(NamedTuple):
    events: list[Event]
    chronicle: Chronicle


class _Move(NamedTuple):
    origin: str
    began: complex
    player: int | None  # the latest to touch the ball


def as_object(record: Any) -> Any:
    """Uncompiled code updates a plain object several times faster than a NumPy record."""
    if record.dtype.names is None:
        return record if record.ndim else record.item()
    return SimpleNamespace(**{name: as_object(record[name]) for name in record.dtype.names})


def tell(log: GameLog) -> Story:
    teller = _Teller(log)
    touching, kicking = _touches(log)
    present, calls = _bits(log.flagged(State.STAND)), set(log.mode_changes().tolist())
    chronicle = teller.chronicle
    for frame, (time, mode) in enumerate(zip(log.time.tolist(), log.mode, strict=True)):
        due = notes.places_are_due(chronicle, time)
        if touching[frame] or due:
            now = chronicle.now
            now.ball, now.velocity = complex(log.ball[frame]), complex(log.ball_velocity[frame])
            now.places, now.present = log.place[frame].tolist(), present[frame]
        if touching[frame]:
            teller.touch(frame, touching[frame], kicking[frame])
        if due:
            notes.note_places(chronicle, time)
        if mode == "play_on":
            notes.note_open_play(chronicle)
        elif frame in calls:
            teller.whistle(frame, mode)
    teller.settled(notes.note_whistle(chronicle, NOBODY))
    return Story(sorted(teller.events, key=lambda event: event["frame"]), chronicle)


class _Teller:
    def __init__(self, log: GameLog) -> None:
        self.chronicle = as_object(new(Chronicle, ball_decay=log.ball_decay))
        self.events: list[Event] = []
        self._log = log
        self._last_touch: Any = None
        self._restart = LOOSE_BALL
        self._moving = NOBODY
        self._moves: dict[int, _Move] = {}  # each side's latest, since the last whistle

    def _add(self, kind: str, frame: int, side: int, player: int | None, at: complex) -> Event:
        number = None if player is None else player % TEAM_SIZE + 1
        who = SIDE_NAMES[side], self._log.names[side == RIGHT], number
        values = kind, frame, int(self._log.time[frame]), *who, float(at.real), float(at.imag)
        event: Any = dict.fromkeys(Event.__annotations__)
        event.update(zip(Event.__annotations__, values, strict=False))
        self.events.append(event)
        return event

    def settled(self, verdict: int) -> None:
        if verdict == notes.PASS:
            receiver = self.chronicle.toucher % TEAM_SIZE + 1
            self.events.append(self._last_touch | {"kind": "pass", "receiver": receiver})
        elif verdict == notes.SHOT:
            self.events.append(self._last_touch | {"kind": "shot"})

    def touch(self, frame: int, touching: int, kicking: int) -> None:
        self.settled(notes.note_touch(self.chronicle, touching, kicking))
        at = complex(self._log.ball[max(frame - 1, 0)])
        toucher = self.chronicle.toucher
        for player in (each for each in range(PLAYERS) if touching >> each & 1):
            caught = self._log.state[frame, player] & State.CATCH
            kind = "kick" if kicking >> player & 1 else "catch" if caught else "tackle"
            event = self._add(kind, frame, side_of(player), player, at)
            if player == toucher:
                self._last_touch = event
        if toucher != NO_ONE:
            self._carry_on(frame, toucher, at)

    def _carry_on(self, frame: int, player: int, at: complex) -> None:
        side = side_of(player)
        if self._moving == side:
            move = self._moves[side]._replace(player=player)
        elif self._moving == NOBODY:
            move = _Move(self._restart, at, player)
        else:
            self._add("turnover", frame, side, player, at)
            third = np.searchsorted([-HALF_LENGTH / 3, HALF_LENGTH / 3], side * at.real)
            move = _Move(LOSSES[third], at, player)
        self._moving, self._moves[side] = side, move

    def whistle(self, frame: int, mode: str) -> None:
        side = _SIDES.get(mode[-2:], NOBODY)
        call, at = mode[:-2] if side else mode, complex(self._log.ball[frame])
        self.settled(notes.note_whistle(self.chronicle, side if call == "goal" else NOBODY))
        if side and call == "goal" and frame:
            # With no touch of their own, the scorers were given it.
            move = self._moves.get(side, _Move(LOSSES[-1], at, None))
            goal = self._add("goal", frame, side, move.player, at)
            goal["origin"] = move.origin
            goal["origin_x"], goal["origin_y"] = move.began.real, move.began.imag
        elif side and call in _CALLS:
            offender = self._fouler(frame, side) if _CALLS[call] == "foul" else None
            self._add(_CALLS[call], frame, side, offender, at)
        self._restart = call if call in RESTARTS else LOOSE_BALL
        self._moving, self._moves = NOBODY, {}

    def _fouler(self, frame: int, side: int) -> int:
        """The referee names nobody. A foul is a tackle, so this is the tackler nearest the ball."""
        log, first = self._log, TEAM_SIZE * (side == RIGHT)

        def innocence(player: int) -> tuple[bool, float]:
            distance = abs(log.place[frame, player] - log.ball[frame])
            return not log.state[frame, player] & State.TACKLE, distance

        return min(range(first, first + TEAM_SIZE), key=innocence)


def _bits(flags: NDArray[np.bool_]) -> list[int]:
    return (flags @ (1 << np.arange(PLAYERS))).tolist()


def _touches(log: GameLog) -> tuple[list[int], list[int]]:
    """For each frame, a bit for each player who touched the ball, and for each who kicked it."""

    def succeeded(attempt: State, fault: State) -> NDArray[np.bool_]:
        return log.flagged(attempt) & ~log.flagged(fault)

    # The tackle bit stays on while the tackler lies on the ground.
    tackles = succeeded(State.TACKLE, State.TACKLE_FAULT)
    tackles[1:] &= ~tackles[:-1]
    kicks = succeeded(State.KICK, State.KICK_FAULT)
    return _bits(kicks | tackles | succeeded(State.CATCH, State.CATCH_FAULT)), _bits(kicks)
