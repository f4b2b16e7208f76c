"""The memory of other players, and the questions that skills ask of it."""

import math

import numpy as np

from evoleven.agent.beliefs.world import (
    FAR,
    GLIMPSED,
    GLIMPSED_BEFORE,
    LAYERS,
    NUMBERED,
    Layer,
    World,
)
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.agent.rules.vectors import unit
from evoleven.agent.sense.percept import EMPTY, MATE, RIVAL, SLOTS, Sightings
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import (
    Lanes,
    Mask,
    bits,
    count,
    lanes,
    least,
    lowest_bit,
    sqrt,
    store,
    where,
)

MEMORY_CYCLES = 12
INVOLVED = 20.0  # metres from the ball
IDLE_STUDY_CYCLES = 9
SLOT_NUMBERS = np.arange(SLOTS, dtype=np.float32)
# By view width: the cosine of half the cone
CONE_COSINES = np.array([1.0, unit(30.0).real, unit(60.0).real, 0.0])

AT_THE_BALL = 2.0
GOALIE_DEPTH = 10.0
RIVAL_REACH = 1.2
RIVAL_SPEED = 0.85
RIVAL_REACTION = 1.5  # cycles


@inlined
def _squared_gaps(layer: Layer, pos: complex) -> Lanes:
    dx, dy = lanes(layer.x) - pos.real, lanes(layer.y) - pos.imag
    return dx * dx + dy * dy


@inlined
def _in_cone(layer: Layer, pos: complex, face: complex, cosine: float) -> Mask:
    dx, dy = lanes(layer.x) - pos.real, lanes(layer.y) - pos.imag
    ahead = dx * face.real + dy * face.imag
    return ahead * abs(ahead) > (dx * dx + dy * dy) * (cosine * cosine)


@inlined
def wants_crowd(world: World) -> bool:
    """Whether to study the players in this cycle's sight. Far from the ball, few will do."""
    if world.saw_at != world.steps:
        return False
    return (
        world.ball.distance < INVOLVED or world.steps - world.studied_crowd_at >= IDLE_STUDY_CYCLES
    )


@inlined
def remember_players(world: World, seen: Sightings) -> None:
    """Whoever was thought to be in the cone is forgotten: if still there, they were just seen."""
    pos, face = world.me.pos, world.me.facing * world.me.gaze
    cosine = CONE_COSINES[world.view_width]
    ahead, aside, who = lanes(seen.x), lanes(seen.y), lanes(seen.who)
    x = ahead * face.real - aside * face.imag + pos.real
    y = ahead * face.imag + aside * face.real + pos.imag
    named = lanes(seen.numbered) > 0

    known = world.others[NUMBERED]
    age = where(named, 0.0, lanes(world.numbered_age) + (world.steps - world.studied_crowd_at))
    gone = _in_cone(known, pos, face, cosine) | (age > MEMORY_CYCLES)
    world.studied_crowd_at = world.steps
    store(world.numbered_age, age)
    store(known.who, where(named, who, where(gone, EMPTY, lanes(known.who))))
    store(known.x, where(named, x, lanes(known.x)))
    store(known.y, where(named, y, lanes(known.y)))

    latest, before = world.others[GLIMPSED], world.others[GLIMPSED_BEFORE]
    gone = _in_cone(latest, pos, face, cosine) | (lanes(latest.who) > RIVAL)
    store(before.who, where(gone, EMPTY, lanes(latest.who)))
    store(before.x, lanes(latest.x))
    store(before.y, lanes(latest.y))
    store(latest.who, where(named, EMPTY, who))
    store(latest.x, x)
    store(latest.y, y)


@inlined
def size_up_crowd(world: World) -> None:
    """Work out, what the features need."""
    known, latest, ball = world.others[NUMBERED], world.others[GLIMPSED], world.ball
    who, who_else = lanes(known.who), lanes(latest.who)
    radius = world.tuning.nearby**2
    near = _squared_gaps(known, world.me.pos) < radius
    near_else = _squared_gaps(latest, world.me.pos) < radius
    mates, more_mates, rivals, more_rivals = (
        who == MATE,
        who_else == MATE,
        who == RIVAL,
        who_else == RIVAL,
    )
    world.mates_ahead = (
        count(near & mates)
        + count(near_else & more_mates)
        - count(near & rivals)
        - count(near_else & more_rivals)
    )
    gaps, more_gaps = _squared_gaps(known, ball.pos), _squared_gaps(latest, ball.pos)
    world.mate_gap = _least_gap(where(mates, gaps, FAR**2), more_mates, more_gaps)
    world.rival_gap = _least_gap(where(rivals, gaps, FAR**2), more_rivals, more_gaps)
    if min(world.mate_gap, world.rival_gap) < AT_THE_BALL:
        ball.last_near_mate = world.mate_gap < world.rival_gap


@inlined
def _least_gap(gaps: Lanes, also: Mask, more_gaps: Lanes) -> float:
    return math.sqrt(least(where(also & (more_gaps < gaps), more_gaps, gaps)))


@inlined
def place_in(layer: Layer, slot: int) -> complex:
    return complex(float(layer.x[slot]), float(layer.y[slot]))


@kernel
def _nearest(world: World, who: int, pos: complex) -> complex:
    nearest, best = complex(FAR, FAR), FAR**2
    for index in range(LAYERS):
        layer = world.others[index]
        gaps = where(lanes(layer.who) == who, _squared_gaps(layer, pos), FAR**2)
        gap = least(gaps)
        if gap < best:
            nearest, best = place_in(layer, lowest_bit(bits(gaps == gap))), gap
    return nearest


@kernel
def nearest_mate(world: World, pos: complex) -> complex:
    """Where the mate nearest `pos` was last seen; far off the pitch if none is remembered."""
    return _nearest(world, MATE, pos)


@kernel
def nearest_rival(world: World, pos: complex) -> complex:
    """Where the rival nearest `pos` was last seen; far off the pitch if none is remembered."""
    return _nearest(world, RIVAL, pos)


@kernel
def offside_line(world: World) -> float:
    """The x beyond which a mate is offside, erring on the safe side when rivals are unseen."""
    line = max(world.ball.pos.real, 0.0)
    for index in range(LAYERS):
        layer = world.others[index]
        x = lanes(layer.x)
        in_goal = (x > HALF_LENGTH - GOALIE_DEPTH) & (abs(lanes(layer.y)) < GOALIE_DEPTH)
        rivals = lanes(layer.who) == RIVAL
        # A lone rival in front of the goal is taken for the goalie.
        depths = where(rivals, 0.0 - x, 0.0)
        if count(rivals & in_goal):
            depths = where(depths == least(where(in_goal, depths, 0.0)), 0.0, depths)
        line = max(line, -least(depths))
    return line


@kernel
def lane_margin(world: World, heading: complex, speed: float, distance: float) -> float:
    """The metres by which the best placed rival would miss the ball; below 0 they would cut it out.

    The ball leaves along the unit vector `heading` at `speed`, and matters for `distance`.
    """
    ball, margin = world.ball.pos, FAR
    slowing = (1.0 - world.server.ball_decay) / 2
    for index in range(LAYERS):
        layer = world.others[index]
        dx, dy = lanes(layer.x) - ball.real, lanes(layer.y) - ball.imag
        along = dx * heading.real + dy * heading.imag
        aside = dy * heading.real - dx * heading.imag
        meeting = where(along < speed, speed, where(along > distance, distance, along))
        cycles = meeting / (speed - meeting * slowing) - RIVAL_REACTION
        run = where(cycles > 0.0, cycles * RIVAL_SPEED, 0.0)
        gap = sqrt((along - meeting) * (along - meeting) + aside * aside)
        margin = min(margin, least(where(lanes(layer.who) > MATE, gap - run, FAR)))
    return margin - RIVAL_REACH
