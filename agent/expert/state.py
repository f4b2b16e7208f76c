"""What an expert believes beyond a plain player. Mate n is in slot n - 1, rival n in n + 10."""

from typing import Annotated

import numpy as np

from evoleven.agent.expert.tactics import Genes
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.sense.percept import SLOTS
from evoleven.base.records import Array, Record

NO_ONE = -1
RIVAL_KEEPER = TEAM_SIZE  # nearly every team gives its goalie number 1
LOST = 99.0  # the age of a player whose place is not known
TOO_LATE = 60  # cycles

# The kinds of option
SHOT, PASS, DRIBBLE, HOLD = range(4)


class Tracks(Record):
    x: Annotated[Array[np.float32], SLOTS]
    y: Annotated[Array[np.float32], SLOTS]
    vx: Annotated[Array[np.float32], SLOTS]
    vy: Annotated[Array[np.float32], SLOTS]
    facing_x: Annotated[Array[np.float32], SLOTS]
    facing_y: Annotated[Array[np.float32], SLOTS]
    age: Annotated[Array[np.float32], SLOTS] = LOST  # type: ignore[assignment]
    facing_age: Annotated[Array[np.float32], SLOTS] = LOST  # type: ignore[assignment]
    down: Annotated[Array[np.float32], SLOTS]  # cycles still to lie after a tackle


class Runners(Record):
    """Everyone's means of getting to a ball."""

    x: Annotated[Array[np.float32], SLOTS]  # where they would glide to
    y: Annotated[Array[np.float32], SLOTS]
    facing_x: Annotated[Array[np.float32], SLOTS]  # 0 if not known
    facing_y: Annotated[Array[np.float32], SLOTS]
    reach: Annotated[Array[np.float32], SLOTS]
    lunge: Annotated[Array[np.float32], SLOTS]
    speed: Annotated[Array[np.float32], SLOTS]
    delay_ahead: Annotated[Array[np.float32], SLOTS]
    delay_turning: Annotated[Array[np.float32], SLOTS]


class Race(Record):
    """Who gets to the ball when."""

    mine: int
    mate: int
    rival: int
    first_mate: int
    first_rival: int
    contact: complex  # where the first of all gets to it
    ours: bool  # whether the team is in attack
    chasing: bool
    blocker: int
    block_point: complex


class Option(Record):
    """Something to do with the ball."""

    worth: float
    chance: float
    velocity: complex
    heading: complex  # of a dribbler
    cycles: int
    receiver: int
    touches: int


class Insight(Record):
    active: bool
    kind_rank: int  # which of the player types, from the best, the coach gives this player
    tracks: Tracks
    runners: Runners
    unseen: Annotated[Array[np.float32], SLOTS]  # cycles, for each 15 degrees around the player
    studies: bool  # whether to take in the players at the next sight
    roles: Annotated[Array[np.float32], SLOTS]
    home_x: Annotated[Array[np.float32], SLOTS]
    home_y: Annotated[Array[np.float32], SLOTS]
    offside_x: float
    race: Race
    options: Annotated[Array[Option], 4]
    best: int
    weighed_at: int
    kept: float  # the chance of having the ball for a second touch
    chosen: int = NO_ONE  # the option carried out in this cycle
    held_for: int
    run_heading: complex
    run_until: int
    receiver: int = NO_ONE  # of the pass on its way
    pass_until: int
    spot: complex  # where this player has found space
    spot_until: int
    marked: int = NO_ONE
    our_kick: complex  # the velocity that the ball has if a mate played it last
    tactics: Genes
