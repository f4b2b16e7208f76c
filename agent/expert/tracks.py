"""Following all 22 players from sight to sight."""

import numpy as np

from evoleven.agent.beliefs.crowd import CONE_COSINES, SLOT_NUMBERS
from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.state import LOST, RIVAL_KEEPER, Tracks
from evoleven.agent.rules.pitch import HALF_LENGTH, PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vectors import clamp, dot, length
from evoleven.agent.sense.percept import EMPTY, MATE, RIVAL, SLOTS, Sightings
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import (
    Lanes,
    Mask,
    bits,
    each_bit,
    lanes,
    least,
    lowest_bit,
    smaller,
    sqrt,
    store,
    where,
)

FORGOTTEN_AFTER = 25.0
MATTERS_WITHIN = 36.0  # metres; farther players without a number are passed over
MISSED_AGE = 7.0  # added when a player is not where expected
# A runner is expected to dash once or twice more, and so to go farther than by gliding.
MOMENTUM = 1.7
FADING = 0.6
DISTANCE_BLUR = 0.05  # the most by which the server's rounding changes a distance
SECTORS = np.exp(2j * np.pi * np.arange(SLOTS) / SLOTS)
SECTOR_X, SECTOR_Y = SECTORS.real.astype(np.float32), SECTORS.imag.astype(np.float32)


@inlined
def are_mates() -> Mask:
    return lanes(SLOT_NUMBERS) < TEAM_SIZE


@inlined
def are_rivals() -> Mask:
    return ~are_mates() & (lanes(SLOT_NUMBERS) < PLAYERS)


@inlined
def is_slot(slot: int) -> Mask:
    return lanes(SLOT_NUMBERS) == slot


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


@kernel
def put(tracks: Tracks, slot: int, place: complex, age: float) -> None:
    tracks.x[slot], tracks.y[slot], tracks.age[slot] = place.real, place.imag, age


@kernel
def _put_motion(tracks: Tracks, slot: int, velocity: complex, facing: complex) -> None:
    tracks.vx[slot], tracks.vy[slot] = velocity.real, velocity.imag
    tracks.facing_x[slot], tracks.facing_y[slot] = facing.real, facing.imag
    tracks.facing_age[slot] = 0.0


@inlined
def _let_a_cycle_pass(world: World) -> None:
    tracks = world.insight.tracks
    store(tracks.x, lanes(tracks.x) + lanes(tracks.vx) * MOMENTUM)
    store(tracks.y, lanes(tracks.y) + lanes(tracks.vy) * MOMENTUM)
    moving = lanes(tracks.facing_age) < 8.0  # decaying for ever would reach slow denormals
    store(tracks.vx, where(moving, lanes(tracks.vx) * FADING, 0.0))
    store(tracks.vy, where(moving, lanes(tracks.vy) * FADING, 0.0))
    store(tracks.age, smaller(lanes(tracks.age) + 1.0, LOST))
    store(tracks.facing_age, smaller(lanes(tracks.facing_age) + 1.0, LOST))
    store(tracks.down, where(lanes(tracks.down) > 1.0, lanes(tracks.down) - 1.0, 0.0))
    store(world.insight.unseen, smaller(lanes(world.insight.unseen) + 1.0, 20.0))


@kernel
def _sight(world: World, slot: int, offset: complex) -> None:
    """A sight's direction is sharp and its distance is not, so a fresh track may know better."""
    tracks, distance = world.insight.tracks, length(offset) + 1e-6
    if tracks.age[slot] < 3.5:
        expected = dot(place_of(tracks, slot) - world.me.pos, offset) / (distance * distance)
        offset *= 1.0 + 0.5 * clamp(expected - 1.0, -DISTANCE_BLUR, DISTANCE_BLUR)
    put(tracks, slot, world.me.pos + offset, 0.0)


@kernel
def _likeliest(world: World, who: int, offset: complex) -> int:
    """Who a player without a number is, of those not yet seen in this cycle."""
    tracks = world.insight.tracks
    age = smaller(lanes(tracks.age), 40.0)
    misfit = gaps_to(tracks, world.me.pos + offset) / (age * 0.8 + (0.7 + 0.06 * length(offset)))
    misfit = misfit + age * 0.03
    mates = where(are_mates(), FAR if who == RIVAL else 0.2, 0.0)
    rivals = where(are_rivals(), FAR if who == MATE else 0.0, 0.0)
    free = (age > 0.0) & (lanes(SLOT_NUMBERS) < PLAYERS)
    return slot_of_least(where(free, misfit + mates + rivals, 2 * FAR))


@inlined
def _take_in(world: World, seen: Sightings) -> None:
    me, tracks = world.me, world.insight.tracks
    face = me.facing * me.gaze
    present, numbered = lanes(seen.who) > EMPTY, lanes(seen.numbered) > 0
    for slot in each_bit(bits(present & numbered)):
        _sight(world, slot, complex(seen.x[slot], seen.y[slot]) * face)
        velocity = me.vel + complex(seen.vx[slot], seen.vy[slot]) * face
        facing = complex(seen.facing_x[slot], seen.facing_y[slot]) * face
        _put_motion(tracks, slot, velocity / max(1.0, 2.0 * length(velocity)), facing)
        if not seen.down[slot]:
            tracks.down[slot] = 0.0
        elif tracks.down[slot] == 0.0:
            tracks.down[slot] = 0.7 * world.server.tackle_cycles
    x, y = lanes(seen.x), lanes(seen.y)
    for index in each_bit(bits(present & ~numbered & (x * x + y * y < MATTERS_WITHIN**2))):
        offset = complex(seen.x[index], seen.y[index]) * face
        _sight(world, _likeliest(world, int(seen.who[index]), offset), offset)

    cosine = CONE_COSINES[world.view_width]
    ahead = (lanes(tracks.x) - me.pos.real) * face.real
    ahead = ahead + (lanes(tracks.y) - me.pos.imag) * face.imag
    gaps, age = gaps_to(tracks, me.pos), lanes(tracks.age)
    in_cone = (ahead > gaps * (cosine + 0.04) + 0.3) & (gaps < MATTERS_WITHIN - 3.0)
    expected = in_cone | (gaps < world.server.visible_distance - 1.0)
    store(tracks.age, where(expected & (age > 0.0), age + MISSED_AGE, age))
    swept = lanes(SECTOR_X) * face.real + lanes(SECTOR_Y) * face.imag > cosine
    store(world.insight.unseen, where(swept, 0.0, lanes(world.insight.unseen)))


@kernel
def track_players(world: World, seen: Sightings, studies: bool) -> None:
    me, tracks = world.me, world.insight.tracks
    _let_a_cycle_pass(world)
    put(tracks, world.number - 1, me.pos, 0.0)
    _put_motion(tracks, world.number - 1, me.vel, me.facing)
    if studies:
        _take_in(world, seen)
    if tracks.age[RIVAL_KEEPER] > 15.0:
        usual = complex(HALF_LENGTH - 3.0, clamp(0.25 * world.ball.pos.imag, -5.0, 5.0))
        put(tracks, RIVAL_KEEPER, usual, 10.0)


@kernel
def sum_up_tracks(world: World) -> None:
    tracks, ball = world.insight.tracks, world.ball
    gaps = where(are_known(tracks), gaps_to(tracks, ball.pos), FAR)
    world.mate_gap = least(where(are_mates() & ~is_slot(world.number - 1), gaps, FAR))
    world.rival_gap = least(where(are_rivals(), gaps, FAR))
    backs = are_rivals() & ~is_slot(RIVAL_KEEPER) & are_known(tracks)
    last_back = -least(where(backs, 0.0 - lanes(tracks.x), 0.0))
    world.insight.offside_x = max(last_back, ball.pos.real)
