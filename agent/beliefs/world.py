"""What one player believes. Places are in the team's frame, in which it attacks +x.

Arrays of 24 have a slot for each player, numbered as in `Sightings`.
"""

from typing import Annotated

import numpy as np

from evoleven.agent.beliefs.budget import Budget
from evoleven.agent.beliefs.tactics import SettingsRecord, TacticsRecord
from evoleven.agent.rules.command import Orders
from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.agent.rules.vision import NORMAL
from evoleven.agent.sense.percept import SLOTS
from evoleven.base.jit import kernel
from evoleven.base.records import Array, Record

NEVER = 10**6  # cycles
TOO_LATE = 60  # cycles; no player looks farther ahead
FAR = 1000.0  # metres
LOST = 99.0  # the age of a player whose place is not known
NO_ONE = -1
NOT_CONSULTED = -1
# Answers to a player who asks, besides a skill's number
AS_ORDERED, AS_USUAL = -2, -1
SCRATCH_SIZE = 16

OPTION_NAMES = ("shot", "pass", "dribble", "hold", "clearance")
SHOT, PASS, DRIBBLE, HOLD, CLEARANCE = range(len(OPTION_NAMES))
NOT_PLAYED = -1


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
    refilled_at: int  # the time until which it has to last
    ration: float  # of it, for each cycle until then
    frozen: bool


class BallTrack(Record):
    pos: complex
    vel: complex
    distance: float = FAR
    age: int = NEVER  # cycles since it was seen
    known: bool  # seen lately, and not since missed where it should be
    kickable: bool
    called_vel: complex  # what it would have now, after the last touch that the team has told of
    # The Kalman filter's covariance, which is the same along x and y
    pos_variance: float = FAR
    covariance: float
    vel_variance: float = 1.0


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
    unseen: Annotated[Array[np.float32], SLOTS]  # cycles, for each 15 degrees around the player


class Race(Record):
    """Who gets to the ball, and in how many cycles."""

    mine: int = TOO_LATE
    mate: int = TOO_LATE
    rival: int = TOO_LATE
    first_mate: int = NO_ONE
    first_rival: int = NO_ONE
    contact: complex  # where the first of all gets to it
    ours: bool  # whether the team is in attack
    chasing: bool  # whether this player is the one to go for it
    blocker: int = NO_ONE  # the mate best placed to stand in a rival dribbler's way
    block_point: complex
    # The first step of this player's own run
    verb: int
    power: float
    angle: float
    place: complex
    judged_at: int
    counted_at: int
    course: complex  # where the ball would then have come to rest


class Option(Record):
    """The best that was found of one kind of play with the ball."""

    worth: float = -FAR  # which means that there is none
    chance: float
    velocity: complex
    heading: complex  # of a dribbler
    cycles: int
    receiver: int = NO_ONE
    touches: int


class Plan(Record):
    """What the player has settled on, which lasts beyond a cycle."""

    played: int = NOT_PLAYED  # the kind of option carried out in this cycle
    weighed_at: int
    at_ease: bool  # in a safe dribble, and not looking for anything better in this cycle
    kept: float  # the chance of having the ball for a second touch
    held_for: int
    run_heading: complex
    run_until: int
    receiver: int = NO_ONE  # of the pass on its way
    pass_until: int
    spot: complex  # where this player has found space
    spot_until: int
    marked: int = NO_ONE
    mark_until: int
    took_restart_at: int = -NEVER
    tackled_at: int = -NEVER
    teed_up_at: int = -NEVER
    caught_at: int = -NEVER
    # The goalie's view of who played the ball, and what it was at the last thought
    rival_played_last: bool
    ball_course: complex
    mate_gap: float
    rival_gap: float
    # The shoot-out
    penalties: int  # that the team has been given
    took_penalty: int  # the last of those that this player took
    turned_at: int  # when the frame last turned, for a penalty


class Words(Record):
    """What users' functions tell each other."""

    heard: int  # the last that was
    speaker: int  # its speaker's number, or 0 before any
    heard_at: int  # by the referee's clock
    to_say: int  # as a message
    heed: int  # the number of the mate to listen to, or 0 to leave that to the mind


class World(Record):
    tracks: Tracks
    steps: int  # cycles lived through, which unlike `time` never stand still
    mode: int
    mode_side: int  # OURS, THEIRS or 0
    resting: bool  # the orders stand until there is news
    studies: bool = True  # whether to take in the players at the next sight
    asking: bool  # the cycle's thought waits for a command from outside
    goalie_holds_ball: bool
    faces_goalie: bool = True  # so one who has not been seen is taken to be in goal
    dozing: int  # so many sights are no news
    after_turn: float  # the power to dash with, after this cycle's turn; below 0 if not known
    cell: int = NOT_CONSULTED
    action: int = NOT_CONSULTED
    number: int
    role: int
    answer: int = AS_ORDERED
    orders: Orders
    time: int
    mode_since: int
    saw_at: int = -NEVER
    glances: int  # studies of the other players
    updated_at: int
    tracked_at: int
    studied_at: int = -NEVER
    view_width: int = NORMAL
    me: Me
    ball: BallTrack
    home: complex  # where the formation wants this player now
    start: complex  # and at a kick-off
    # The tracks in brief
    mates_ahead: int  # mates less rivals nearby
    mate_gap: float = FAR  # from the ball to the nearest mate
    rival_gap: float = FAR
    offside_x: float
    race: Race
    plan: Plan
    options: Annotated[Array[Option], len(OPTION_NAMES)]
    # For users' functions
    scratch: Annotated[Array[float], SCRATCH_SIZE]
    goals_for: int
    goals_against: int
    words: Words
    params_at: int  # the address of the team's params, which they read as `world.params`
    param_count: int
    # These stay as they are through a game.
    roles: Annotated[Array[np.float32], SLOTS]
    home_x: Annotated[Array[np.float32], SLOTS]  # everyone's, as last worked out
    home_y: Annotated[Array[np.float32], SLOTS]
    roll: Annotated[Array[float], TOO_LATE + 1]  # how far a ball of speed 1 goes in so many cycles
    glide: Annotated[Array[float], TOO_LATE + 1]  # the same for this player
    sprint: Annotated[Array[float], TOO_LATE + 1]  # and with an acceleration of 1 in each cycle
    kind_rank: int  # which of the player types, from the best, a coach gives this player
    budget: Budget
    settings: SettingsRecord
    tactics: TacticsRecord
    kind: PlayerType
    server: ServerParams


@kernel
def equip(world: World, server: ServerParams, kind: PlayerType) -> None:
    world.server, world.kind = server, kind
    for cycles in range(1, TOO_LATE + 1):
        world.roll[cycles] = 1.0 + server.ball_decay * world.roll[cycles - 1]
        world.glide[cycles] = 1.0 + kind.player_decay * world.glide[cycles - 1]
        world.sprint[cycles] = world.sprint[cycles - 1] + world.glide[cycles]


@kernel
def ball_after(world: World, cycles: int) -> complex:
    """Where the ball will be if nobody plays it, up to TOO_LATE cycles from now."""
    return world.ball.pos + world.ball.vel * world.roll[cycles]
