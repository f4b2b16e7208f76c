"""How the dogs sense, choose their moves and make them.

The innermost loop is always over dogs, in float32 and without branches, so that it vectorises.
"""

from typing import Any

import numpy as np

from evoleven.base.jit import inlined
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
    ONE,
    TO_X,
    TO_Y,
    ZERO,
    ChaseState,
)
from evoleven.deadend.game.ways import allowed, along_one_axis, at_most_one, norm, way_to, within

FAR = 2**30
FAR_RANK = np.int32(2**31 - 1)
# Where the approximation of tanh reaches 1.
SATURATION = np.float32(4.97)
# Dogs that block begin to steer apart this many radii from each other. At no distance, that wish
# is this many times as strong as any other.
ELBOW_ROOM, SHYNESS = np.float32(4), np.float32(3)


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
def _find_ways(state: ChaseState) -> None:
    """Each dog's offsets to the player, and to the exit that is nearest to the player."""
    pack, player, terrain = state.pack, state.player, state.rules.terrain
    door = state.rules.exits[player.nearest_exit]
    prey, way_out = (player.x, player.y), (door.x, door.y)
    if terrain.columns:
        for dog in range(state.rules.dog_count):
            at = pack.x[dog], pack.y[dog]
            pack.way_x[dog], pack.way_y[dog] = way_to(terrain, player.tiles_away, at, prey)
            pack.exit_dx[dog], pack.exit_dy[dog] = way_to(terrain, door.tiles_away, at, way_out)
        return
    for dog in range(state.rules.dog_count):
        pack.way_x[dog], pack.way_y[dog] = prey[0] - pack.x[dog], prey[1] - pack.y[dog]
        pack.exit_dx[dog], pack.exit_dy[dog] = way_out[0] - pack.x[dog], way_out[1] - pack.y[dog]


@inlined
def _misjudge(state: ChaseState) -> None:
    """Dogs that are not trying their hardest aim beside a running player, each on its own side.

    Slowness alone would not spare a player who runs straight at them.
    """
    pack, slack = state.pack, ONE - state.pack.effort
    miss = state.rules.dog_miss * slack * slack * pack.form
    left_x, left_y = -state.player.heading_y * miss, state.player.heading_x * miss
    for dog in range(state.rules.dog_count):
        side = ONE if pack.way_x[dog] * left_x + pack.way_y[dog] * left_y < 0 else -ONE
        dx, dy = side * left_x, side * left_y
        pack.player_dx[dog], pack.player_dy[dog] = pack.way_x[dog] + dx, pack.way_y[dog] + dy
        pack.exit_dx[dog], pack.exit_dy[dog] = pack.exit_dx[dog] + dx, pack.exit_dy[dog] + dy


@inlined
def _shorten_to_bearings(state: ChaseState, dx: Any, dy: Any) -> None:
    """Offsets well within `input_range` stay as they are, and longer ones shrink to it."""
    reach = state.rules.input_range
    for dog in range(state.rules.dog_count):
        scale = reach / np.sqrt(dx[dog] * dx[dog] + dy[dog] * dy[dog] + reach * reach)
        dx[dog], dy[dog] = dx[dog] * scale, dy[dog] * scale


@inlined
def _run_networks(state: ChaseState) -> None:
    """Leaves each dog's two outputs, before they are limited, in `urge_x` and `urge_y`."""
    rules, pack, count = state.rules, state.pack, state.rules.dog_count
    if rules.bearings:
        _shorten_to_bearings(state, pack.player_dx, pack.player_dy)
        _shorten_to_bearings(state, pack.exit_dx, pack.exit_dy)
        _shorten_to_bearings(state, pack.neighbour_dx, pack.neighbour_dy)
    scale, bias, end = rules.input_scale, rules.bias_input, rules.hidden * NEURON_WEIGHTS
    for dog in range(count):
        pack.urge_x[dog] = _weight(state, end, dog) * bias
        pack.urge_y[dog] = _weight(state, end + 1, dog) * bias
    for neuron in range(rules.hidden):
        first = neuron * NEURON_WEIGHTS
        for dog in range(count):
            sensed = (
                _weight(state, first + FROM_PLAYER_X, dog) * pack.player_dx[dog]
                + _weight(state, first + FROM_PLAYER_Y, dog) * pack.player_dy[dog]
                + _weight(state, first + FROM_EXIT_X, dog) * pack.exit_dx[dog]
                + _weight(state, first + FROM_EXIT_Y, dog) * pack.exit_dy[dog]
                + _weight(state, first + FROM_DOG_X, dog) * pack.neighbour_dx[dog]
                + _weight(state, first + FROM_DOG_Y, dog) * pack.neighbour_dy[dog]
            )
            activity = tanh(sensed * scale + _weight(state, first + BIAS, dog) * bias)
            pack.urge_x[dog] += _weight(state, first + TO_X, dog) * activity
            pack.urge_y[dog] += _weight(state, first + TO_Y, dog) * activity


@inlined
def top_speed(state: ChaseState) -> np.float32:
    rules, pack = state.rules, state.pack
    return rules.follower_speed if pack.followers else rules.dog_speed * pack.effort


@inlined
def _choose_on_the_grid(state: ChaseState) -> None:
    """As in the paper: whole squares, along one axis unless the stage has `diagonal_dogs`."""
    pack, speed, diagonal = state.pack, top_speed(state), state.rules.diagonal_dogs
    if pack.followers:
        for dog in range(state.rules.dog_count):
            x, y = along_one_axis(pack.way_x[dog], pack.way_y[dog])
            pack.move_x[dog], pack.move_y[dog] = speed * x, speed * y
        return
    for dog in range(state.rules.dog_count):
        urge_x, urge_y = pack.urge_x[dog], pack.urge_y[dog]
        sideways = abs(urge_x) > abs(urge_y)
        move_x, move_y = np.rint(speed * tanh(urge_x)), np.rint(speed * tanh(urge_y))
        pack.move_x[dog] = move_x if sideways | diagonal else ZERO
        pack.move_y[dog] = move_y if (not sideways) | diagonal else ZERO


@inlined
def _steer_apart(state: ChaseState) -> None:
    pack, room = state.pack, ELBOW_ROOM * state.rules.dog_radius
    for dog in range(state.rules.dog_count):
        nearest = int(pack.nearest[dog] & (MAX_DOGS - 1))
        dx, dy = pack.x[nearest] - pack.x[dog], pack.y[nearest] - pack.y[dog]
        if dx * dx + dy * dy < room * room:
            x, y = at_most_one(pack.urge_x[dog], pack.urge_y[dog])
            shove = SHYNESS * (ONE / norm(dx, dy) - ONE / room)
            pack.urge_x[dog], pack.urge_y[dog] = x - dx * shove, y - dy * shove


@inlined
def _choose_freely(state: ChaseState) -> None:
    """A dog's speed eases towards its urge, so how it runs does not depend on the step."""
    pack, speed, response = state.pack, top_speed(state), state.rules.dog_response
    if pack.followers:
        for dog in range(state.rules.dog_count):
            pack.urge_x[dog], pack.urge_y[dog] = pack.way_x[dog], pack.way_y[dog]
    if state.rules.dogs_block:
        _steer_apart(state)
    for dog in range(state.rules.dog_count):
        x, y = at_most_one(pack.urge_x[dog], pack.urge_y[dog])
        pack.move_x[dog] += response * (speed * x - pack.move_x[dog])
        pack.move_y[dog] += response * (speed * y - pack.move_y[dog])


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
def _cut_moves_short(state: ChaseState) -> None:
    rules, pack = state.rules, state.pack
    radius, width, height = rules.dog_radius, rules.width, rules.height
    if rules.terrain.columns:
        for dog in range(rules.dog_count):
            x, y = pack.x[dog] + pack.move_x[dog], pack.y[dog] + pack.move_y[dog]
            x, y = allowed(rules, x, y, radius)
            pack.move_x[dog], pack.move_y[dog] = x - pack.x[dog], y - pack.y[dog]
        return
    for dog in range(rules.dog_count):
        pack.move_x[dog] = within(pack.x[dog] + pack.move_x[dog], radius, width) - pack.x[dog]
        pack.move_y[dog] = within(pack.y[dog] + pack.move_y[dog], radius, height) - pack.y[dog]


@inlined
def move_dogs(state: ChaseState) -> None:
    """Moves every dog, leaving in `move_x` and `move_y` how far it really went."""
    rules, pack = state.rules, state.pack
    _find_neighbours(state)
    _find_ways(state)
    if not pack.followers:
        _misjudge(state)
        _run_networks(state)
    if rules.any_direction:
        _choose_freely(state)
    else:
        _choose_on_the_grid(state)
    _cut_moves_short(state)
    if rules.dogs_block and not rules.any_direction:
        _cancel_blocked_moves(state)
    for dog in range(rules.dog_count):
        pack.x[dog] += pack.move_x[dog]
        pack.y[dog] += pack.move_y[dog]
