"""When a player sees, and how the server blurs what they see."""

import math

import numpy as np

from evoleven.agent.rules.vectors import seen_from
from evoleven.arena.engine.chance import happens
from evoleven.arena.engine.state import GameState, Player
from evoleven.base.jit import inlined, kernel

MOVER_STEP = 0.1  # of the logarithm of the distance to the ball or a player
LANDMARK_STEP = 0.01
DISTANCE_STEP = 0.1
RADIAL_STEP = 0.02  # of the radial speed over the distance
ANGULAR_STEP = 0.1  # degrees a cycle
# Numbers and velocities fade out between these distances.
DETAIL_SURE = 20.0
DETAIL_LOST = 40.0


@inlined
def sees_now(player: Player) -> bool:
    """Call once a cycle."""
    player.cycles_unseeing += 1
    if player.cycles_unseeing < player.view_width:
        return False
    player.cycles_unseeing = 0
    return True


@inlined
def rounded(value: float, step: float) -> float:
    return np.rint(value * (1.0 / step)) * step


@kernel
def _blur(distance: float, step: float) -> float:
    return distance - math.exp(rounded(math.log(distance + 1e-10), step))


@kernel
def reported_distance(distance: float, from_focus: float, step: float) -> float:
    """`from_focus` equals `distance` until the player moves their focus point."""
    blur = _blur(distance, step)
    if from_focus != distance:
        blur = (blur + _blur(from_focus, step)) / 2
    return rounded(max(0.0, distance - blur), DISTANCE_STEP)


@inlined
def shows_detail(game: GameState, reported: float) -> bool:
    return happens(game, (DETAIL_LOST - reported) * (1.0 / (DETAIL_LOST - DETAIL_SURE)))


@inlined
def reported_change(offset: complex, velocity: complex, reported: float) -> tuple[float, float]:
    """The change of distance and of direction a cycle, for a velocity relative to the observer."""
    rates = seen_from(velocity, offset) * (1.0 / (offset.real**2 + offset.imag**2 + 1e-20))
    radial = reported * rounded(rates.real, RADIAL_STEP)
    return radial, rounded(math.degrees(rates.imag), ANGULAR_STEP)
