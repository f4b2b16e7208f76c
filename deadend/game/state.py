"""The records that compiled code plays on.

Lengths are whole grid squares, with the origin at the bottom left and y up. They are held in
float32, which is exact up to MAX_SQUARES, and dogs are stored a field at a time, so that one
vector instruction serves eight dogs.
"""

from typing import Annotated

import numpy as np

from evoleven.base.records import Array, Record

MAX_DOGS = 32
MAX_HIDDEN = 32
MAX_CELLS = 4096
MAX_SQUARES = 2048

# In the order in which the cost-based player breaks ties.
RIGHT, UP, LEFT, DOWN, STAY = range(5)
MOVES = 5
# Not a move: asks the computer player for one.
COMPUTER = -1

RANDOM_MOVING, EXIT_ACHIEVING, COST_BASED, IMITATION = range(4)
PLAYING, KILL, ESCAPE, TIME_UP = range(4)
OUTCOMES = 4

# What an imitation weighs in each move: see `players.describe_move`.
TRAITS = 4

# A genome lists these nine weights of each hidden neuron, and then the two output biases.
FROM_PLAYER_X, FROM_PLAYER_Y, FROM_DOG_X, FROM_DOG_Y, FROM_EXIT_X, FROM_EXIT_Y = range(6)
BIAS, TO_X, TO_Y = range(6, 9)
NEURON_WEIGHTS = 9
OUTPUTS = 2
MAX_WEIGHTS = MAX_HIDDEN * NEURON_WEIGHTS + OUTPUTS

PerDog = Annotated[Array[np.float32], MAX_DOGS]


class StageRules(Record):
    """A `Stage` in grid squares."""

    width: np.float32
    height: np.float32
    square_cm: float
    exit_x: np.float32
    exit_reach: np.float32
    step_limit: int
    player_radius: np.float32
    player_speed: np.float32
    dog_count: int
    dog_radius: np.float32
    dog_speed: np.float32
    follower_speed: np.float32
    start_x: PerDog
    start_y: PerDog
    dogs_block: bool
    diagonal_dogs: bool
    kill_checks: int
    repulsion: float
    softening_cm: float
    hidden: int
    bias_input: np.float32
    input_scale: np.float32
    cell_size: np.float32
    cell_columns: int
    cell_count: int


class Prey(Record):
    kind: int
    x: np.float32
    y: np.float32
    last_move: int
    tastes: Annotated[Array[float], TRAITS]


class Pack(Record):
    """The dogs. Weight `w` of dog `d` is at `w * MAX_DOGS + d`."""

    followers: bool
    weights: Annotated[Array[np.float32], MAX_WEIGHTS * MAX_DOGS]
    x: PerDog
    y: PerDog
    nearest: Annotated[Array[np.int32], MAX_DOGS]
    neighbour_dx: PerDog
    neighbour_dy: PerDog
    urge_x: PerDog
    urge_y: PerDog
    move_x: PerDog
    move_y: PerDog
    distance_sum: PerDog


class ChaseState(Record):
    rules: StageRules
    player: Prey
    pack: Pack
    steps: int
    random_state: np.uint64
    visits: Annotated[Array[np.int32], MAX_CELLS]
    odds: Annotated[Array[float], MOVES]


class Ending(Record):
    """A finished game. `entropy` is that of the dogs' cell visits, from 0 to 1."""

    outcome: int
    steps: int
    entropy: float
