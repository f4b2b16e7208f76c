"""What all plays with the ball share.

A play is followed cycle by cycle, and its margin is the least by which any rival would miss the
ball on the way. The margin, counted in doubts that grow with time, gives its chance. It is worth
that chance times the worth of where it ends, less the cost of losing the ball otherwise.
`world.options` keeps the best play found of each kind.
"""

from evoleven.agent.beliefs.world import FAR, Option, World
from evoleven.base.jit import inlined

HOPELESS = -1.2  # a margin, in doubts
TWO_TOUCH_SPEED = 2.8  # metres a cycle


@inlined
def doubt_after(world: World, cycles: int) -> float:
    return world.tactics.doubt + world.tactics.doubt_growth * cycles


@inlined
def margin_in_doubts(world: World, missing: float, cycles: int) -> float:
    return missing / doubt_after(world, cycles) + world.tactics.boldness


@inlined
def offer(option: Option, worth: float, chance: float, velocity: complex, touches: int) -> bool:
    """Make this the option, if it is better. The caller then fills in the rest."""
    if worth <= option.worth:
        return False
    option.worth, option.chance, option.velocity, option.touches = worth, chance, velocity, touches
    return True


@inlined
def drop(option: Option) -> None:
    option.worth, option.chance = -FAR, 0.0


@inlined
def exists(option: Option) -> bool:
    return option.worth > -FAR
