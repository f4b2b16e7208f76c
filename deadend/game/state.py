"""The records that compiled code plays on.

Lengths are grid squares and times are steps, with the origin at the bottom left and y up. Lengths
are held in float32, which is exact for whole numbers up to MAX_SQUARES. Dogs are stored a field at
a time, so that one vector instruction serves eight dogs.
"""

from typing import Annotated

import numpy as np

from evoleven.base.records import Array, Record

MAX_DOGS = 32
MAX_HIDDEN = 32
MAX_CELLS = 4096
MAX_SQUARES = 2048
MAX_EXITS = 8
MAX_MAP_SIDE = 50
# A map is stored inside a ring of walls, so that every tile of it has four neighbours.
MAX_TILES = (MAX_MAP_SIDE + 2) ** 2
TRAIL_POINTS = 128

RANDOM_MOVING, EXIT_ACHIEVING, COST_BASED, STAND_IN = range(4)
PLAYING, KILL, ESCAPE, TIME_UP = range(4)
OUTCOMES = 4

# A genome lists these nine weights of each hidden neuron, and then the two output biases.
FROM_PLAYER_X, FROM_PLAYER_Y, FROM_DOG_X, FROM_DOG_Y, FROM_EXIT_X, FROM_EXIT_Y = range(6)
BIAS, TO_X, TO_Y = range(6, 9)
NEURON_WEIGHTS = 9
OUTPUTS = 2
MAX_WEIGHTS = MAX_HIDDEN * NEURON_WEIGHTS + OUTPUTS

ZERO, ONE = np.float32(0), np.float32(1)

Pair = tuple[np.float32, np.float32]
PerDog = Annotated[Array[np.float32], MAX_DOGS]
PerTile = Annotated[Array[np.int16], MAX_TILES]


class Terrain(Record):
    """A map's tiles, row by row from the bottom. A stage without a map has no `columns`."""

    columns: int
    tile_count: int
    tile_size: np.float32
    walls: PerTile
    walls_so_far: PerTile  # in the rectangle from the first tile to this one
    start_count: int
    starts: PerTile


class Doorway(Record):
    """An exit, which a player has reached when its centre is within reach on both axes."""

    x: np.float32
    y: np.float32
    reach_x: np.float32
    reach_y: np.float32
    tiles_away: PerTile


class StageRules(Record):
    """A `Stage` in grid squares and steps."""

    width: np.float32
    height: np.float32
    square_cm: float
    steps_per_second: int
    step_limit: int
    straight_run: float  # steps from the start to an exit, with no dogs in the way
    trail_gap: int
    any_direction: bool
    player_radius: np.float32
    player_speed: np.float32
    dog_count: int
    dog_radius: np.float32
    dog_speed: np.float32
    follower_speed: np.float32
    dog_response: np.float32  # the share of a change of speed that a dog makes in one step
    dog_miss: np.float32
    dog_scatter: np.float32
    start_x: PerDog
    start_y: PerDog
    dogs_block: bool
    diagonal_dogs: bool
    kill_checks: int
    repulsion: float
    softening_cm: float
    hidden: int
    bias_input: np.float32
    bearings: bool
    input_range: np.float32
    input_scale: np.float32
    cell_size: np.float32
    cell_columns: int
    cell_count: int
    exit_count: int
    exits: Annotated[Array[Doorway], MAX_EXITS]
    terrain: Terrain


class Trail(Record):
    """Where a player was at every `trail_gap`th step of a game."""

    points: int
    x: Annotated[Array[np.float32], TRAIL_POINTS]
    y: Annotated[Array[np.float32], TRAIL_POINTS]


class Prey(Record):
    kind: int
    x: np.float32
    y: np.float32
    way_x: np.float32  # the direction of the shortest way out
    way_y: np.float32
    heading_x: np.float32  # its last move, as a share of top speed
    heading_y: np.float32
    nearest_exit: int
    tile: int
    tiles_away: PerTile
    trail: Trail
    route: Trail  # that a stand-in follows
    caution: float  # a stand-in's own `repulsion`


class Pack(Record):
    """The dogs. Weight `w` of dog `d` is at `w * MAX_DOGS + d`."""

    followers: bool
    effort: np.float32
    form: np.float32  # by which the dogs' miss is multiplied in this game
    weights: Annotated[Array[np.float32], MAX_WEIGHTS * MAX_DOGS]
    x: PerDog
    y: PerDog
    nearest: Annotated[Array[np.int32], MAX_DOGS]
    way_x: PerDog  # to the player, as it truly is
    way_y: PerDog
    # What the nets sense.
    neighbour_dx: PerDog
    neighbour_dy: PerDog
    player_dx: PerDog
    player_dy: PerDog
    exit_dx: PerDog
    exit_dy: PerDog
    urge_x: PerDog
    urge_y: PerDog
    move_x: PerDog
    move_y: PerDog
    distance_sum: PerDog
    closing_sum: PerDog


class GameEnd(Record):
    """A finished game. `entropy` is that of the dogs' cell visits. It and `chase` are 0 to 1."""

    outcome: int
    steps: int
    entropy: float
    chase: float


class ChaseState(Record):
    rules: StageRules
    player: Prey
    pack: Pack
    steps: int
    random_state: np.uint64
    closeness_sum: float
    visits: Annotated[Array[np.int32], MAX_CELLS]
    queue: PerTile
