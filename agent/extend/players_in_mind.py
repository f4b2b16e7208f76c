"""The memory of other players as plain lists, which are easier than its layers and slower."""

from numba.extending import register_jitable

from evoleven.agent.beliefs.crowd import place_in
from evoleven.agent.beliefs.world import LAYERS, World
from evoleven.agent.sense.percept import MATE, RIVAL, SLOTS


@register_jitable
def _places(world: World, who: int) -> list[complex]:
    places = []
    for index in range(LAYERS):
        layer = world.others[index]
        whos = layer.who
        for slot in range(SLOTS):
            if whos[slot] == who:
                places.append(place_in(layer, slot))
    return places


@register_jitable
def mates(world: World) -> list[complex]:
    """Where each remembered team mate was last seen."""
    return _places(world, MATE)


@register_jitable
def rivals(world: World) -> list[complex]:
    """Where each remembered rival was last seen."""
    return _places(world, RIVAL)
