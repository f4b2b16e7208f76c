"""Following all the players from sight to sight.

Each player has one track, which drifts on and ages until they are seen or heard of again. A
player whose number was read goes straight to their track. One without a number goes to the track
that fits best of those not yet seen, nearest player first. A track that should have been in the
view, and was not, ages at once.
"""

import math

import numpy as np

from evoleven.agent.beliefs.world import FAR, LOST, Tracks, World
from evoleven.agent.rules.pitch import HALF_LENGTH, PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vectors import clamp, length
from evoleven.agent.rules.vision import CONE_COSINES
from evoleven.agent.sense.percept import (
    GLIMPSED_WITHIN,
    MATE,
    RIVAL,
    RIVAL_GOALIE,
    SLOTS,
    UNMARKED_ONE,
    Sightings,
)
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import (
    Lanes,
    Mask,
    bits,
    count,
    lanes,
    larger,
    least,
    lowest_bit,
    smaller,
    sqrt,
    store,
    where,
)

SLOT_NUMBERS = np.arange(SLOTS, dtype=np.float32)
_SECTORS = np.exp(2j * np.pi * np.arange(SLOTS) / SLOTS)
SECTOR_X, SECTOR_Y = _SECTORS.real.astype(np.float32), _SECTORS.imag.astype(np.float32)

# Ages, in cycles
FRESH = 3.5
FORGOTTEN_AFTER = 25.0
MISSED_AGE = 7.0  # added when a player is not where expected
LONGEST_BLANK = 20.0
GOALIE_MISSING_AFTER = 15.0
GUESSED_AGE = 10.0

# A runner is expected to dash once or twice more, and so to go farther than by gliding.
MOMENTUM = 1.7
FADING = 0.6
STOPPED_AFTER = 8  # cycles; fading for ever would reach slow denormals
_FADED = FADING ** np.arange(STOPPED_AFTER + 1)
_DRIFTED = MOMENTUM * (1 - _FADED) / (1 - FADING)
FASTEST_GLIDE = 0.5  # metres a cycle
DOWN_SHARE = 0.7  # of a tackle's cycles are still to come, when it is first seen
DISTANCE_BLUR = 0.05  # the most by which the server's rounding changes a distance

# How far from its track a player may be, in metres
STRAY = 0.7
STRAY_A_CYCLE = 0.8
STRAY_A_METRE = 0.06
MISFIT_A_CYCLE = 0.03
OLDEST_FIT = 40.0  # cycles
GOALIE_LIMIT_X = -20.0  # beyond which a mate is not taken for our goalie
MATE_MISFIT = 0.2  # a stranger is more safely taken for a rival

# Where a player counts as surely in view
CONE_MARGIN = 0.04  # of the cosine
NEAR_MARGIN = 1.0  # metres
FAR_MARGIN = 3.0

USUAL_GOALIE_X = HALF_LENGTH - 3.0
USUAL_GOALIE_SHIFT = 0.25  # of the ball's y
USUAL_GOALIE_RANGE = 5.0


@inlined
def are_mates() -> Mask:
    return lanes(SLOT_NUMBERS) < TEAM_SIZE


@inlined
def are_rivals() -> Mask:
    return ~are_mates() & (lanes(SLOT_NUMBERS) < UNMARKED_ONE + 1)


@inlined
def is_slot(slot: int) -> Mask:
    return lanes(SLOT_NUMBERS) == slot


@inlined
def other_mates(world: World) -> Mask:
    return are_mates() & ~is_slot(world.number - 1)


@inlined
def are_known(tracks: Tracks) -> Mask:
    return lanes(tracks.age) < FORGOTTEN_AFTER


@inlined
def place_of(tracks: Tracks, slot: int) -> complex:
    return complex(float(tracks.x[slot]), float(tracks.y[slot]))


@inlined
def velocity_of(tracks: Tracks, slot: int) -> complex:
    return complex(float(tracks.vx[slot]), float(tracks.vy[slot]))


@inlined
def gaps_to(tracks: Tracks, point: complex) -> Lanes:
    dx, dy = lanes(tracks.x) - point.real, lanes(tracks.y) - point.imag
    return sqrt(dx * dx + dy * dy)


@inlined
def slot_of_least(values: Lanes) -> int:
    return lowest_bit(bits(values == least(values)))


@inlined
def _update(array: Lanes, chosen: Mask, values: Lanes) -> None:
    store(array, where(chosen, values, lanes(array)))


@inlined
def put_where(tracks: Tracks, chosen: Mask, place: complex, age: Lanes) -> None:
    # Whole registers are written, since loading one just after a part of it changed would stall.
    _update(tracks.x, chosen, place.real)
    _update(tracks.y, chosen, place.imag)
    _update(tracks.age, chosen, age)


@inlined
def _let_time_pass(tracks: Tracks, cycles: int) -> None:
    drifted, faded = _DRIFTED[min(cycles, STOPPED_AFTER)], _FADED[min(cycles, STOPPED_AFTER)]
    store(tracks.x, lanes(tracks.x) + lanes(tracks.vx) * drifted)
    store(tracks.y, lanes(tracks.y) + lanes(tracks.vy) * drifted)
    moving = lanes(tracks.facing_age) < STOPPED_AFTER
    store(tracks.vx, where(moving, lanes(tracks.vx) * faded, 0.0))
    store(tracks.vy, where(moving, lanes(tracks.vy) * faded, 0.0))
    store(tracks.age, smaller(lanes(tracks.age) + cycles, LOST))
    store(tracks.facing_age, smaller(lanes(tracks.facing_age) + cycles, LOST))
    store(tracks.down, larger(lanes(tracks.down) - cycles, 0.0))
    store(tracks.unseen, smaller(lanes(tracks.unseen) + cycles, LONGEST_BLANK))


@inlined
def _sight(world: World, chosen: Mask, x: Lanes, y: Lanes) -> None:
    """A sight's direction is sharp and its distance is not, so a fresh track may know better."""
    tracks, eye = world.tracks, world.me.pos
    along = (lanes(tracks.x) - eye.real) * x + (lanes(tracks.y) - eye.imag) * y
    excess = along / (x * x + y * y + 1e-6) - 1.0
    excess = larger(smaller(excess, DISTANCE_BLUR), -DISTANCE_BLUR)
    stretch = where(lanes(tracks.age) < FRESH, excess * 0.5 + 1.0, 1.0)
    _update(tracks.x, chosen, stretch * x + eye.real)
    _update(tracks.y, chosen, stretch * y + eye.imag)
    _update(tracks.age, chosen, 0.0)


@inlined
def _turned(x: Lanes, y: Lanes, face: complex) -> tuple[Lanes, Lanes]:
    return x * face.real - y * face.imag, x * face.imag + y * face.real


@inlined
def _units(degrees: Lanes) -> tuple[Lanes, Lanes]:
    """To within 1%, from the series for half of each angle."""
    half = degrees * (math.pi / 360)
    square = half * half
    sine = half * ((square * (1 / 120) - 1 / 6) * square + 1.0)
    cosine = ((1 / 24 - square * (1 / 720)) * square - 0.5) * square + 1.0
    return cosine * cosine - sine * sine, sine * cosine * 2.0


@inlined
def _read_motion(world: World, seen: Sightings, face: complex) -> None:
    tracks, numbered = world.tracks, lanes(seen.numbered) > 0.0
    vx, vy = _turned(lanes(seen.vx), lanes(seen.vy), face)
    vx, vy = vx + world.me.vel.real, vy + world.me.vel.imag
    damping = FASTEST_GLIDE / larger(sqrt(vx * vx + vy * vy), FASTEST_GLIDE)
    _update(tracks.vx, numbered, vx * damping)
    _update(tracks.vy, numbered, vy * damping)
    ahead, aside = _units(lanes(seen.body))
    facing_x, facing_y = _turned(ahead, aside, face)
    _update(tracks.facing_x, numbered, facing_x)
    _update(tracks.facing_y, numbered, facing_y)
    _update(tracks.facing_age, numbered, 0.0)
    down = lanes(tracks.down)
    down = where(down > 0.0, down, DOWN_SHARE * world.server.tackle_cycles)
    _update(tracks.down, numbered, down * lanes(seen.down))


@inlined
def _likeliest(world: World, who: int, offset: complex) -> int:
    """Who a player without a number is, of those not yet seen in this cycle."""
    tracks = world.tracks
    age = smaller(lanes(tracks.age), OLDEST_FIT)
    stray = age * STRAY_A_CYCLE + (STRAY + STRAY_A_METRE * length(offset))
    misfit = gaps_to(tracks, world.me.pos + offset) / stray + age * MISFIT_A_CYCLE
    as_mate, as_rival = FAR if who == RIVAL else MATE_MISFIT, FAR if who == MATE else 0.0
    free = (age > 0.0) & ((lanes(SLOT_NUMBERS) < PLAYERS) | are_known(tracks))
    free = free & ~is_slot(0 if (world.me.pos + offset).real > GOALIE_LIMIT_X else -1)
    return slot_of_least(where(free, misfit + where(are_mates(), as_mate, as_rival), 2 * FAR))


@inlined
def _miss_the_absent(world: World, face: complex) -> None:
    me, tracks, cosine = world.me, world.tracks, CONE_COSINES[world.view_width]
    ahead = (lanes(tracks.x) - me.pos.real) * face.real
    ahead = ahead + (lanes(tracks.y) - me.pos.imag) * face.imag
    gaps, age = gaps_to(tracks, me.pos), lanes(tracks.age)
    in_cone = (ahead > gaps * (cosine + CONE_MARGIN) + NEAR_MARGIN / 3) & (
        gaps < GLIMPSED_WITHIN - FAR_MARGIN
    )
    expected = in_cone | (gaps < world.server.visible_distance - NEAR_MARGIN)
    _update(tracks.age, expected & (age > 0.0), age + MISSED_AGE)
    swept = lanes(SECTOR_X) * face.real + lanes(SECTOR_Y) * face.imag > cosine
    _update(tracks.unseen, swept, 0.0)


@inlined
def take_in(world: World, seen: Sightings) -> None:
    face = world.me.facing * world.me.gaze
    x, y = _turned(lanes(seen.x), lanes(seen.y), face)
    _sight(world, lanes(seen.numbered) > 0.0, x, y)
    if world.budget.reads_motion:
        _read_motion(world, seen, face)
    for index in range(seen.glimpse_count):
        glimpse = seen.glimpses[index]
        offset = glimpse.offset * face
        _sight(world, is_slot(_likeliest(world, glimpse.who, offset)), offset.real, offset.imag)
    _miss_the_absent(world, face)
    world.studied_at, world.glances = world.steps, world.glances + 1


@inlined
def advance_tracks(world: World) -> None:
    me, tracks, own = world.me, world.tracks, is_slot(world.number - 1)
    _let_time_pass(tracks, world.steps - world.tracked_at)
    world.tracked_at = world.steps
    put_where(tracks, own, me.pos, 0.0)
    _update(tracks.vx, own, me.vel.real)
    _update(tracks.vy, own, me.vel.imag)
    _update(tracks.facing_x, own, me.facing.real)
    _update(tracks.facing_y, own, me.facing.imag)
    _update(tracks.facing_age, own, 0.0)


@inlined
def sum_up_tracks(world: World) -> None:
    tracks, ball = world.tracks, world.ball
    if tracks.age[RIVAL_GOALIE] > GOALIE_MISSING_AFTER and world.faces_goalie:
        y = clamp(USUAL_GOALIE_SHIFT * ball.pos.imag, -USUAL_GOALIE_RANGE, USUAL_GOALIE_RANGE)
        put_where(tracks, is_slot(RIVAL_GOALIE), complex(USUAL_GOALIE_X, y), GUESSED_AGE)
    mates, rivals = other_mates(world) & are_known(tracks), are_rivals() & are_known(tracks)
    gaps = gaps_to(tracks, ball.pos)
    world.mate_gap = least(where(mates, gaps, FAR))
    world.rival_gap = least(where(rivals, gaps, FAR))
    nearby = gaps_to(tracks, world.me.pos) < world.settings.nearby
    world.mates_ahead = count(nearby & mates) - count(nearby & rivals)
    last_back = -least(where(rivals & ~is_slot(RIVAL_GOALIE), 0.0 - lanes(tracks.x), 0.0))
    world.offside_x = max(last_back, ball.pos.real) if world.server.use_offside else HALF_LENGTH


@kernel
def nearest_slot(world: World, among: Mask, point: complex) -> int:
    """-1 if none of them is known."""
    gaps = where(among & are_known(world.tracks), gaps_to(world.tracks, point), FAR)
    return slot_of_least(gaps) if least(gaps) < FAR else -1
