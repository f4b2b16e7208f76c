"""Everything that the simulator knows, as one record.

Places and angles are absolute. Players 0-10 are the left team's numbers 1-11, and 11-21 the
right's. Fields ending in `_at` or `_until` are values of `GameState.steps`, which unlike the clock
never stands still.
"""

from enum import IntEnum
from typing import Annotated

import numpy as np

from evoleven.agent.rules.params import PLAYER_TYPES, PlayerType, ServerParams
from evoleven.agent.rules.pitch import LEFT, PLAYERS
from evoleven.agent.rules.vision import NORMAL
from evoleven.agent.sense.percept import SLOTS
from evoleven.base.records import Array, Record

NO_ONE = -1
LONG_AGO = -(2**30)
MAX_CALLS = 16
SENT_OFF = 2  # cards

# A player's events in a cycle, as the bits that game logs give them.
KICKED = 0x2
KICK_FAILED = 0x4
CAUGHT = 0x10
CATCH_FAILED = 0x20
HIT_BALL = 0x400
HIT_PLAYER = 0x800
TACKLED = 0x1000
TACKLE_FAILED = 0x2000
PASSED_BACK = 0x4000
FAULTED_FREE_KICK = 0x8000
HIT_POST = 0x10000


class News(IntEnum):
    """What the referee announces besides modes. These follow on from the values of Mode."""

    HALF_TIME = 100
    TIME_UP = 101
    GOALIE_CATCH_BALL = 102
    YELLOW_CARD = 103
    RED_CARD = 104
    TIME_EXTENDED = 105
    TIME_UP_WITHOUT_A_TEAM = 106
    PENALTY_ONFIELD = 107
    PENALTY_FOUL = 108
    PENALTY_WINNER = 109
    PENALTY_DRAW = 110


class Call(Record):
    time: int
    what: int  # a Mode or News
    side: int
    number: int  # of the carded player, or of the scorers' goals


class Ball(Record):
    pos: complex
    vel: complex
    accel: complex


class Counts(Record):
    """Commands carried out."""

    kick: int
    dash: int
    turn: int
    catch: int
    move: int
    turn_neck: int
    change_view: int
    tackle: int


class Player(Record):
    pos: complex
    vel: complex
    accel: complex
    facing: complex = 1 + 0j  # `body` as a unit vector
    gaze: complex = 1 + 0j  # and `neck`
    face: complex = 1 + 0j  # and their sum
    body: float
    neck: float
    stamina: float
    effort: float
    recovery: float
    stamina_reserve: float
    events: int
    side: int
    view_width: int = NORMAL
    cycles_unseeing: int
    busy_until: int
    neck_turned_at: int = LONG_AGO
    dashed_at: int = LONG_AGO
    present: bool
    goalie: bool
    kind: PlayerType
    counts: Counts
    kind_id: int
    kicked_at: int = LONG_AGO
    tackling_until: int
    tackle_events: int  # logs show them for as long as the tackle lasts
    fouled_until: int
    catch_banned_until: int
    moves_since_catch: int
    cards: int
    offside_mark: complex
    push: complex  # the sum of the places that this pass of collisions asks for
    pushes: int


class Referee(Record):
    restart_side: int = LEFT
    halves_played: int
    stopped_for: int
    restart_timer: int = -1
    last_ball: complex
    stuck_spot: complex
    stuck_for: int
    # Who last played the ball, for kick-ins and corners
    toucher: int = NO_ONE
    touch_time: int
    touch_force: float
    # The taker of a restart, until someone else plays the ball
    taker: int = NO_ONE
    taker_dashes: int
    indirect: bool
    indirect_taker: int = NO_ONE
    # Offside
    marked: int  # a bit for each player
    marked_at: int = LONG_AGO
    mark_time: int = -1
    mark_force: float
    mark_side: int
    offside_spot: complex
    # Back passes
    passer: int = NO_ONE
    passer_before: int = NO_ONE
    pass_time: int
    touched_by_left: bool
    touched_by_right: bool


class Penalties(Record):
    taken: int
    scored: int
    takers: int  # a bit for each of the team who has had their turn


class ShootOut(Record):
    end: int  # the side at whose goal it takes place
    side: int  # that takes this penalty
    kicker: int = NO_ONE  # who last kicked in this penalty
    timer: int
    decided: bool
    left: Penalties
    right: Penalties


class GameState(Record):
    random_state: np.uint64
    steps: int
    time: int
    mode: int
    mode_side: int
    left_goals: int
    right_goals: int
    holder: int = NO_ONE  # the goalie who has caught the ball
    ball: Ball
    referee: Referee
    server: ServerParams
    # A copy of the players' places and sides, laid out for vector instructions by `survey`
    x: Annotated[Array[np.float32], 2 * SLOTS]
    y: Annotated[Array[np.float32], 2 * SLOTS]
    sides: Annotated[Array[np.float32], SLOTS]
    players: Annotated[Array[Player], PLAYERS]
    call_count: int
    calls: Annotated[Array[Call], MAX_CALLS]
    kinds: Annotated[Array[PlayerType], PLAYER_TYPES]
    shoot_out: ShootOut
