"""From the bytes of `sense_body` and `see` to a Percept."""

import cmath
import math
from typing import Annotated, Any

from evoleven.agent.protocol.reports import (
    BALL,
    COUNTED,
    PLAYER,
    TURN_NECK,
    Body,
    Seen,
    Sight,
    scan_body,
    scan_sight,
)
from evoleven.agent.protocol.tokens import key_of
from evoleven.agent.rules.flags import flags
from evoleven.agent.rules.params import ServerParams
from evoleven.agent.rules.pitch import LEFT, TEAM_SIZE
from evoleven.agent.rules.vectors import unit
from evoleven.agent.sense.localise import Fit, bearing, localise
from evoleven.agent.sense.percept import EMPTY, MATE, RIVAL, SLOTS, STRANGER, Percept
from evoleven.base.jit import entry_point, inlined, kernel
from evoleven.base.records import Array, Record, new_array

# What `feel` and `look` return in place of a time.
MALFORMED = -1
OUT_OF_TURN = -2

# A message further behind than this is believed, so that one wild time cannot deafen a player.
LATEST_STRAGGLER = 50


class Senses(Record):
    percept: Percept
    side: int
    team: int  # the key of our name
    executed: Annotated[Array[int], len(COUNTED)]  # by the server's count
    missed_cycles: int
    body: Body
    sight: Sight
    fit: Fit


def new_senses(name: str) -> Array[Senses]:
    """In an array of one, which passes into compiled code twenty times faster than a record."""
    box = new_array(Senses, 1)
    box[0].team = key_of(name)
    set_pitch(box[0], LEFT, ServerParams.goal_width)
    return box


def percepts_in(box: Any) -> Array[Percept]:
    return box["percept"]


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
    slot = seen.number - 1 + (TEAM_SIZE if who == RIVAL else 0)
    if seen.number == 0:
        slot = SLOTS - 1
        while slot > 0 and others.who[slot] != EMPTY:
            slot -= 1
    offset = seen.distance * bearing(seen)
    others.x[slot] = offset.real
    others.y[slot] = offset.imag
    others.who[slot] = who
    others.numbered[slot] = seen.number > 0
    velocity, facing = (_velocity(seen), unit(seen.body)) if seen.has_change else (0j, 0j)
    others.vx[slot], others.vy[slot] = velocity.real, velocity.imag
    others.facing_x[slot], others.facing_y[slot] = facing.real, facing.imag
    others.down[slot] = seen.tackling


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
    for slot in range(SLOTS):
        percept.others.who[slot] = EMPTY
        percept.others.numbered[slot] = False
    # Those with a number go first, each to their own slot.
    for numbered in (True, False):
        for index in range(sight.count):
            seen = sight.objects[index]
            if seen.kind == PLAYER and (seen.number > 0) == numbered:
                _note_player(senses, seen)
            elif seen.kind == BALL and numbered:
                _note_ball(percept, seen)
    return sight.time
