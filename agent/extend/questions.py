"""What users may ask of the mind, in places, lists and shirt numbers instead of slots."""

from typing import NamedTuple

from numba.extending import register_jitable

from evoleven.agent.beliefs.reach import LANE_LAG, lane_room
from evoleven.agent.beliefs.tracks import (
    FORGOTTEN_AFTER,
    are_known,
    are_rivals,
    nearest_slot,
    other_mates,
    place_of,
    velocity_of,
)
from evoleven.agent.beliefs.world import FAR, LOST, NO_ONE, NOT_PLAYED, World
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.skills.on_ball import carry_out, weigh_all
from evoleven.agent.skills.talk import KIND_BITS, OWN_WORDS, WORDS_LIMIT
from evoleven.base.jit import kernel
from evoleven.base.lanes import Mask, bits, each_bit

SLOWEST = 0.01  # metres a cycle


class Track(NamedTuple):
    """What one player believes of another."""

    number: int
    known: bool
    pos: complex
    vel: complex
    facing: complex
    age: float  # cycles since they were seen or heard of


@register_jitable
def _track(world: World, slot: int) -> Track:
    tracks, me = world.tracks, world.me
    known, pos, vel, facing, age = False, complex(FAR, FAR), 0j, 0j, LOST
    if slot == world.number - 1:
        known, pos, vel, facing, age = True, me.pos, me.vel, me.facing, 0.0
    elif slot != NO_ONE and tracks.age[slot] < FORGOTTEN_AFTER:
        known, pos, vel = True, place_of(tracks, slot), velocity_of(tracks, slot)
        facing = complex(tracks.facing_x[slot], tracks.facing_y[slot])
        age = float(tracks.age[slot]) + world.steps - world.tracked_at  # tracks wait for a study
    return Track(slot + 1 - TEAM_SIZE * (slot >= TEAM_SIZE), known, pos, vel, facing, age)


@register_jitable
def mate(world: World, number: int) -> Track:
    if not 1 <= number <= TEAM_SIZE:
        raise ValueError("a mate's number is from 1 to 11")
    return _track(world, number - 1)


@register_jitable
def rival(world: World, number: int) -> Track:
    """1 is their goalie, whatever the shirt says, and 12 a field player in shirt 1."""
    if not 1 <= number <= TEAM_SIZE + 1:
        raise ValueError("a rival's number is from 1 to 12")
    return _track(world, number - 1 + TEAM_SIZE)


@register_jitable
def first_mate(world: World) -> Track:
    """The other mate who would reach the ball first."""
    return _track(world, world.race.first_mate)


@register_jitable
def first_rival(world: World) -> Track:
    return _track(world, world.race.first_rival)


@register_jitable
def weigh_options(world: World) -> int:
    """Fill `world.options`, and return the kind that `best_play` takes; -1 without the ball."""
    return weigh_all(world) if world.ball.kickable else NOT_PLAYED


@register_jitable
def play_option(world: World, kind: int) -> Command:
    """The option of this kind as weighed in this cycle, or `wait()` if there is none."""
    return carry_out(world, kind) if 0 <= kind < len(world.options) else wait()


@register_jitable
def say(world: World, number: int) -> None:
    """Tell the mates within earshot, who find it in `world.words` in the next cycle."""
    if not 0 <= number < WORDS_LIMIT:
        raise ValueError("say takes a whole number from 0 to 2**56 - 1")
    world.words.to_say = OWN_WORDS | int(number) << KIND_BITS


@register_jitable
def heed(world: World, number: int) -> None:
    """From now on, hear this mate when several speak at once. 0 ends that."""
    if not 0 <= number <= TEAM_SIZE:
        raise ValueError("heed takes a mate's number, or 0")
    world.words.heed = number


@register_jitable
def _places(world: World, among: Mask) -> list[complex]:
    places = []
    for slot in each_bit(bits(among & are_known(world.tracks))):
        places.append(place_of(world.tracks, slot))
    return places


@register_jitable
def mates(world: World) -> list[complex]:
    """Where each remembered team mate is believed to be."""
    return _places(world, other_mates(world))


@register_jitable
def rivals(world: World) -> list[complex]:
    """Where each remembered rival is believed to be."""
    return _places(world, are_rivals())


@kernel
def _nearest(world: World, among: Mask, point: complex) -> complex:
    slot = nearest_slot(world, among, point)
    return place_of(world.tracks, slot) if slot >= 0 else complex(FAR, FAR)


@kernel
def nearest_mate(world: World, point: complex) -> complex:
    """The place of the mate nearest `point`; far off the pitch if none is remembered."""
    return _nearest(world, other_mates(world), point)


@kernel
def nearest_rival(world: World, point: complex) -> complex:
    """The place of the rival nearest `point`; far off the pitch if none is remembered."""
    return _nearest(world, are_rivals(), point)


@kernel
def offside_line(world: World) -> float:
    """The x beyond which a mate is offside, erring on the safe side when rivals are unseen."""
    return world.offside_x


@kernel
def lane_margin(world: World, heading: complex, speed: float, distance: float) -> float:
    """The metres by which the best placed rival would miss the ball; below 0 they would cut it out.

    The ball leaves along the unit vector `heading` at `speed`, and matters for `distance`.
    """
    return lane_room(world, world.ball.pos, heading, max(speed, SLOWEST), distance, LANE_LAG)
