"""What one player believes. Places are in the team's frame, in which it attacks +x."""

from typing import Annotated

import numpy as np

from evoleven.agent.expert.state import Insight
from evoleven.agent.rules.command import Orders
from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.agent.sense.percept import NORMAL, SLOTS
from evoleven.base.records import Array, Record

NEVER = 10**6
FAR = 1000.0
NOT_CONSULTED = -1
SCRATCH_SIZE = 16

# The layers of the memory of other players
NUMBERED = 0
GLIMPSED = 1  # without a number, in the latest sight
GLIMPSED_BEFORE = 2
LAYERS = 3


class Me(Record):
    pos: complex
    vel: complex
    facing: complex = 1 + 0j  # the body's direction, as a unit vector
    gaze: complex = 1 + 0j  # `neck`, as a unit vector
    neck: float
    stamina: float
    effort: float = 1.0
    stamina_reserve: float
    spare_stamina: float  # less than `stamina` once the reserve would not last the half
    frozen: bool


class BallTrack(Record):
    pos: complex
    vel: complex
    distance: float = FAR
    age: int = NEVER  # cycles since it was seen
    known: bool  # seen lately, and not since missed where it should be
    kickable: bool
    last_near_mate: bool  # of the players seen right beside it, the latest was one of ours
    # The Kalman filter's covariance, which is the same along x and y
    pos_variance: float = FAR
    covariance: float
    vel_variance: float = 1.0


class Layer(Record):
    x: Annotated[Array[np.float32], SLOTS]
    y: Annotated[Array[np.float32], SLOTS]
    who: Annotated[Array[np.float32], SLOTS]


class Tuning(Record):
    """A team's `Settings`, for compiled code."""

    middle_width: float
    nearby: float
    pass_arrival_speed: float
    drive_cycles: float
    stamina_floor: float


class World(Record):
    steps: int  # cycles lived through, which unlike `time` never stand still
    time: int
    mode: int
    mode_side: int  # OURS, THEIRS or 0
    mode_since: int
    saw_at: int = -NEVER
    sights: int
    updated_at: int
    resting: bool  # the orders stand until the next sight or whistle
    studied_crowd_at: int = -NEVER
    view_width: int = NORMAL
    me: Me
    ball: BallTrack
    orders: Orders
    cell: int = NOT_CONSULTED
    action: int = NOT_CONSULTED
    number: int
    role: int
    home: complex  # where the formation wants this player now
    start: complex  # and at a kick-off
    # The crowd in brief, as last studied
    mates_ahead: int  # mates less rivals nearby
    mate_gap: float = FAR  # from the ball to the nearest mate
    rival_gap: float = FAR
    onside_x: float
    # Promises that last beyond a cycle
    goalie_holds_ball: bool
    took_restart_at: int = -NEVER
    teed_up_at: int = -NEVER
    caught_at: int = -NEVER
    tuning: Tuning
    kind: PlayerType
    others: Annotated[Array[Layer], LAYERS]
    numbered_age: Annotated[Array[np.float32], SLOTS]
    # How far a ball of speed 1 rolls by each of the times that an interception considers
    roll: Annotated[Array[np.float32], SLOTS]
    roll_decay: float
    server: ServerParams
    scratch: Annotated[Array[float], SCRATCH_SIZE]  # for users' functions
    insight: Insight  # kept up by experts only
