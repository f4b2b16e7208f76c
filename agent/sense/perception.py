"""From the bytes of `sense_body`, `see` and `hear` to a Percept."""

import cmath
import math
from typing import Annotated, Any

import numpy as np

from evoleven.agent.protocol.reports import (
    BALL,
    COUNTED,
    ECHO,
    PLAYER,
    TURN_NECK,
    BodyReport,
    Seen,
    Sight,
    scan_body,
    scan_sight,
    scan_speech,
)
from evoleven.agent.protocol.tokens import key_of
from evoleven.agent.rules.flags import flags
from evoleven.agent.rules.params import ServerParams
from evoleven.agent.rules.pitch import LEFT, TEAM_SIZE
from evoleven.agent.sense.localise import Fit, bearing, localise
from evoleven.agent.sense.percept import (
    MATE,
    RIVAL,
    RIVAL_GOALIE,
    SLOTS,
    STRANGER,
    UNMARKED_ONE,
    Percept,
    Sightings,
    add_glimpse,
)
from evoleven.base.jit import entry_point, inlined, kernel
from evoleven.base.records import Array, Record, dtype_of, new_array

# What `feel` and `look` return in place of a time.
MALFORMED = -1
OUT_OF_TURN = -2

# A message further behind than this is believed, so that one wild time cannot deafen a player.
LATEST_STRAGGLER = 50


class Senses(Record):
    percept: Percept  # first, for `percepts_in`
    side: int
    team: int  # the key of our name
    executed: Annotated[Array[int], len(COUNTED)]  # by the server's count
    missed_cycles: int
    body: BodyReport
    sight: Sight
    fit: Fit


def new_senses(name: str) -> Array[Senses]:
    """In an array of one, which passes into compiled code twenty times faster than a record."""
    box = new_array(Senses, 1)
    box[0].team = key_of(name)
    set_pitch(box[0], LEFT, ServerParams.goal_width)
    return box


def percepts_in(box: Any) -> Array[Percept]:
    """A view of the percept, as an array of one without gaps."""
    return np.frombuffer(box, dtype_of(Percept), 1)


def set_pitch(senses: Senses, side: int, goal_width: float) -> None:
    senses.side = side
    senses.fit.places[:] = list(flags(goal_width).values())


@inlined
def _untruncated(degrees: float) -> float:
    """The server cuts these angles toward zero, so the likeliest value is half a degree out."""
    return degrees + math.copysign(0.5, degrees) if degrees != 0 else 0.0


@entry_point
def feel(data: bytes, box: Array[Senses]) -> int:
    """Start a cycle with its `sense_body`, and return its time."""
    senses = box[0]
    body, percept = senses.body, senses.percept
    if not scan_body(data, body):
        return MALFORMED
    if 0 < percept.time - body.time <= LATEST_STRAGGLER:
        return OUT_OF_TURN
    # We turn the neck in every cycle, if only by nothing, so its count shows each one missed.
    if percept.time > 0 and 0 < senses.executed[TURN_NECK] == body.counts[TURN_NECK]:
        senses.missed_cycles += 1
    for index in range(len(body.counts)):
        senses.executed[index] = body.counts[index]
    percept.time = body.time
    percept.stamina = body.stamina
    percept.effort = body.effort
    percept.stamina_reserve = body.stamina_reserve
    percept.velocity = cmath.rect(body.speed, math.radians(_untruncated(body.speed_direction)))
    percept.neck = _untruncated(body.neck)
    percept.view_width = body.view_width
    percept.frozen = body.frozen
    percept.hit_ball = body.hit_ball
    percept.message = 0
    percept.saw = percept.located = percept.saw_ball = percept.saw_ball_move = False
    return body.time


@entry_point
def hear_mate(data: bytes, box: Array[Senses]) -> bool:
    """Whether this is one of our team's messages. A mate's is added to its cycle's percept."""
    time, speaker, message = scan_speech(data)
    percept = box[0].percept
    if speaker not in (0, ECHO) and time == percept.time:
        percept.message, percept.speaker = message, speaker
    return speaker != 0


@kernel
def _velocity(seen: Seen) -> complex:
    across = math.radians(seen.direction_change) * seen.distance
    return complex(seen.distance_change, across) * bearing(seen)


@kernel
def _note_ball(percept: Percept, seen: Seen) -> None:
    percept.saw_ball = True
    percept.ball_offset = seen.distance * bearing(seen)
    percept.saw_ball_move = seen.has_change
    if seen.has_change:
        percept.ball_velocity = _velocity(seen)


@kernel
def _note_player(senses: Senses, seen: Seen) -> None:
    others = senses.percept.others
    who = STRANGER if seen.team == 0 else MATE if seen.team == senses.team else RIVAL
    offset = seen.distance * bearing(seen)
    if seen.number == 0:
        add_glimpse(others, who, offset)
        return
    slot = seen.number - 1
    if who == RIVAL:
        slot = RIVAL_GOALIE if seen.goalie else UNMARKED_ONE if slot == 0 else slot + TEAM_SIZE
    velocity, body = (_velocity(seen), seen.body) if seen.has_change else (0j, 0.0)
    _fill_slot(others, slot, offset, velocity, body)
    others.numbered[slot], others.down[slot] = True, seen.tackling


@inlined
def _fill_slot(
    others: Sightings, slot: int, offset: complex, velocity: complex, body: float
) -> None:
    others.x[slot], others.y[slot], others.body[slot] = offset.real, offset.imag, body
    others.vx[slot], others.vy[slot] = velocity.real, velocity.imag


@entry_point
def look(data: bytes, box: Array[Senses]) -> int:
    """Add a `see` to its cycle's percept, and return its time."""
    senses = box[0]
    sight, percept = senses.sight, senses.percept
    if not scan_sight(data, sight):
        return MALFORMED
    if sight.time != percept.time:
        return OUT_OF_TURN
    percept.saw = True
    percept.located = localise(sight, senses.fit)
    percept.pos = senses.fit.pos * senses.side
    percept.face = senses.fit.face * senses.side
    percept.saw_ball = percept.saw_ball_move = False
    percept.others.glimpse_count = 0
    for slot in range(SLOTS):
        _fill_slot(percept.others, slot, 0j, 0j, 0.0)
        percept.others.numbered[slot] = percept.others.down[slot] = False
    for index in range(sight.count):
        seen = sight.objects[index]
        if seen.kind == PLAYER:
            _note_player(senses, seen)
        elif seen.kind == BALL:
            _note_ball(percept, seen)
    return sight.time
