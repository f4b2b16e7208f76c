"""How the dogs choose their moves and make them.

The innermost loop is always over dogs, in float32 and without branches, so that it vectorises.
"""

import numpy as np

from evoleven.base.jit import inlined
from evoleven.deadend.game.players import within
from evoleven.deadend.game.state import (
    BIAS,
    FROM_DOG_X,
    FROM_DOG_Y,
    FROM_EXIT_X,
    FROM_EXIT_Y,
    FROM_PLAYER_X,
    FROM_PLAYER_Y,
    MAX_DOGS,
    NEURON_WEIGHTS,
    TO_X,
    TO_Y,
    ChaseState,
)

ZERO = np.float32(0)
FAR = 2**30
FAR_RANK = np.int32(2**31 - 1)
# Where the approximation of tanh reaches 1.
SATURATION = np.float32(4.97)


@inlined
def tanh(value: np.float32) -> np.float32:
    """Lambert's continued fraction: within 1e-4, and the same on every processor."""
    x = min(max(value, -SATURATION), SATURATION)
    square = x * x
    above = ((square + np.float32(378)) * square + np.float32(17325)) * square
    below = ((np.float32(28) * square + np.float32(3150)) * square + np.float32(62370)) * square
    return x * (above + np.float32(135135)) / (below + np.float32(135135))


@inlined
def _weight(state: ChaseState, index: int, dog: int) -> np.float32:
    # An unsigned index spares the test for a negative one, which would stop vectorisation.
    return state.pack.weights[np.uint64(index * MAX_DOGS + dog)]  # type: ignore[call-overload]


@inlined
def _find_neighbours(state: ChaseState) -> None:
    """Ranks by squared distance and then index, in one number, so that `min` does it all."""
    pack, count = state.pack, state.rules.dog_count
    for dog in range(count):
        pack.nearest[dog] = FAR + dog  # A dog that is alone is its own neighbour.
    for other in range(count):
        x, y = pack.x[other], pack.y[other]
        for dog in range(count):
            dx, dy = x - pack.x[dog], y - pack.y[dog]
            rank = np.int32(np.int32(dx * dx + dy * dy) * MAX_DOGS + other)
            pack.nearest[dog] = min(pack.nearest[dog], FAR_RANK if dog == other else rank)
    for dog in range(count):
        nearest = int(pack.nearest[dog] & (MAX_DOGS - 1))
        pack.neighbour_dx[dog] = pack.x[nearest] - pack.x[dog]
        pack.neighbour_dy[dog] = pack.y[nearest] - pack.y[dog]


@inlined
def _run_networks(state: ChaseState) -> None:
    """Leaves each dog's two outputs, before their tanh, in `urge_x` and `urge_y`."""
    rules, pack, count = state.rules, state.pack, state.rules.dog_count
    player_x, player_y, exit_x, exit_y = state.player.x, state.player.y, rules.exit_x, rules.height
    scale, bias, end = rules.input_scale, rules.bias_input, rules.hidden * NEURON_WEIGHTS
    for dog in range(count):
        pack.urge_x[dog] = _weight(state, end, dog) * bias
        pack.urge_y[dog] = _weight(state, end + 1, dog) * bias
    for neuron in range(rules.hidden):
        first = neuron * NEURON_WEIGHTS
        for dog in range(count):
            x, y = pack.x[dog], pack.y[dog]
            sensed = (
                _weight(state, first + FROM_PLAYER_X, dog) * (player_x - x)
                + _weight(state, first + FROM_PLAYER_Y, dog) * (player_y - y)
                + _weight(state, first + FROM_EXIT_X, dog) * (exit_x - x)
                + _weight(state, first + FROM_EXIT_Y, dog) * (exit_y - y)
                + _weight(state, first + FROM_DOG_X, dog) * pack.neighbour_dx[dog]
                + _weight(state, first + FROM_DOG_Y, dog) * pack.neighbour_dy[dog]
            )
            activity = tanh(sensed * scale + _weight(state, first + BIAS, dog) * bias)
            pack.urge_x[dog] += _weight(state, first + TO_X, dog) * activity
            pack.urge_y[dog] += _weight(state, first + TO_Y, dog) * activity


@inlined
def _choose_by_network(state: ChaseState) -> None:
    _find_neighbours(state)
    _run_networks(state)
    pack, speed, diagonal = state.pack, state.rules.dog_speed, state.rules.diagonal_dogs
    for dog in range(state.rules.dog_count):
        urge_x, urge_y = pack.urge_x[dog], pack.urge_y[dog]
        sideways = abs(urge_x) > abs(urge_y)
        move_x, move_y = np.rint(speed * tanh(urge_x)), np.rint(speed * tanh(urge_y))
        pack.move_x[dog] = move_x if sideways | diagonal else ZERO
        pack.move_y[dog] = move_y if (not sideways) | diagonal else ZERO


@inlined
def _choose_by_following(state: ChaseState) -> None:
    pack, speed = state.pack, state.rules.follower_speed
    for dog in range(state.rules.dog_count):
        dx, dy = state.player.x - pack.x[dog], state.player.y - pack.y[dog]
        sideways = abs(dx) > abs(dy)
        pack.move_x[dog] = speed * np.sign(dx) if sideways else ZERO
        pack.move_y[dog] = ZERO if sideways else speed * np.sign(dy)


@inlined
def _cancel_blocked_moves(state: ChaseState) -> None:
    """In the dogs' order, drops each move that would end on top of another dog."""
    pack, side = state.pack, 2 * state.rules.dog_radius
    for dog in range(state.rules.dog_count):
        x, y = pack.x[dog] + pack.move_x[dog], pack.y[dog] + pack.move_y[dog]
        for other in range(state.rules.dog_count):
            other_x, other_y = pack.x[other], pack.y[other]
            if other < dog:
                other_x, other_y = other_x + pack.move_x[other], other_y + pack.move_y[other]
            if other != dog and abs(other_x - x) < side and abs(other_y - y) < side:
                pack.move_x[dog] = pack.move_y[dog] = ZERO


@inlined
def move_dogs(state: ChaseState) -> None:
    """Moves every dog, leaving in `move_x` and `move_y` how far it really went."""
    rules, pack = state.rules, state.pack
    if pack.followers:
        _choose_by_following(state)
    else:
        _choose_by_network(state)
    radius, width, height = rules.dog_radius, rules.width, rules.height
    for dog in range(rules.dog_count):
        pack.move_x[dog] = within(pack.x[dog] + pack.move_x[dog], radius, width) - pack.x[dog]
        pack.move_y[dog] = within(pack.y[dog] + pack.move_y[dog], radius, height) - pack.y[dog]
    if rules.dogs_block:
        _cancel_blocked_moves(state)
    for dog in range(rules.dog_count):
        pack.x[dog] += pack.move_x[dog]
        pack.y[dog] += pack.move_y[dog]
