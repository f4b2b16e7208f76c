"""rcssserver's action models. The engine applies them, and the mind plans with them."""

import math

from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.agent.rules.vectors import exact_direction, length, unit
from evoleven.base.jit import inlined, kernel


@inlined
def dash_rate(server: ServerParams, angle: float) -> float:
    """The share of a dash's power that acts, at `angle` from the body."""
    quarters = abs(angle) * (1 / 90)
    side = server.side_dash_rate
    if quarters > 1.0:
        return side + (server.back_dash_rate - side) * (quarters - 1.0)
    return side + (1.0 - side) * (1.0 - quarters)


@inlined
def dash_push(kind: PlayerType, effort: float, power: float) -> float:
    """The acceleration of a dash straight ahead."""
    return power * kind.dash_power_rate * effort


@inlined
def leg_push(server: ServerParams, angle: float) -> complex:
    """A leg's push from the body, as a share of its push straight ahead."""
    return unit(angle) * dash_rate(server, angle)


@inlined
def stride_turn(kind: PlayerType, difference: float) -> float:
    """The degrees by which the body turns when the left leg pushes forward by so much more."""
    return math.degrees(difference / (2.0 * kind.player_size))


@inlined
def turn_inertia(kind: PlayerType, speed: float) -> float:
    """What a turn's moment is divided by."""
    return 1.0 + kind.inertia_moment * speed


@inlined
def kick_reach(server: ServerParams, kind: PlayerType) -> float:
    return kind.player_size + server.ball_size + kind.kickable_margin


@inlined
def awkwardness(kind: PlayerType, angle: float, gap: float) -> float:
    """From 0 with the ball touching the toes to 0.5 with it far behind.

    A kick loses this share of its power, and its noise grows with it.
    """
    return 0.25 * (abs(angle) / 180.0 + gap / kind.kickable_margin)


@kernel
def kick_awkwardness(server: ServerParams, kind: PlayerType, offset: complex) -> float:
    """`offset` is the ball's, from the body."""
    gap = length(offset) - kind.player_size - server.ball_size
    return awkwardness(kind, exact_direction(offset), gap)


@kernel
def tackle_risk(server: ServerParams, offset: complex, exponent: float) -> float:
    """The chance that a tackle misses a ball at `offset` from the body."""
    if offset.real <= 0.0:
        return 1.0
    ahead, aside = offset.real / server.tackle_dist, abs(offset.imag) / server.tackle_width
    return min(1.0, ahead**exponent + aside**exponent)


@inlined
def catch_lengths(server: ServerParams, kind: PlayerType) -> tuple[float, float]:
    """How far a catch is sure, and how far it is possible."""
    stretch = kind.catchable_area_l_stretch
    return server.catchable_area_l * (2.0 - stretch), server.catchable_area_l * stretch
