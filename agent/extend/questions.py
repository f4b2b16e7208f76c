"""What users may ask about the other players, in places and lists instead of slots."""

from numba.extending import register_jitable

from evoleven.agent.beliefs.reach import LANE_LAG, lane_room
from evoleven.agent.beliefs.tracks import are_known, are_rivals, nearest_slot, other_mates, place_of
from evoleven.agent.beliefs.world import FAR, World
from evoleven.base.jit import kernel
from evoleven.base.lanes import Mask, bits, each_bit

SLOWEST = 0.01  # metres a cycle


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
