"""What happened to the ball: touches, passes, shots and possession, as a log shows them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.rules.pitch import GOAL_AREA_Y, HALF_LENGTH, LEFT, NOBODY, RIGHT, TEAM_SIZE
from evoleven.arena.logs.game_log import GameLog, State

SHOT_RANGE = 35.0  # metres from the middle of the goal
CONTESTED = -1

PASS_LENGTH = 3.0  # metres; any less is a scramble
PASS_SPREAD = 0.5  # metres that the receiver may stand aside for each metre ahead, plus PASS_REACH
PASS_REACH = 2.0  # metres
SHOT_SPEED = 2.0  # metres a cycle, a cycle after the kick

SUFFIXES = {LEFT: "_l", RIGHT: "_r"}


class Touch(NamedTuple):
    frame: int
    player: int  # CONTESTED when both teams touched the ball at once

    @property
    def side(self) -> int:
        return NOBODY if self.player == CONTESTED else LEFT if self.player < TEAM_SIZE else RIGHT


class Events(NamedTuple):
    passes: list[Touch]
    shots: list[Touch]
    holder: NDArray[np.int64]  # for each frame, the side that touched the ball last


def find_events(log: GameLog) -> Events:
    touches = _touches(log)
    # Frames share a number until the referee next interrupts play.
    whistles = np.zeros(len(log.time), int)
    whistles[[frame for frame in log.mode_changes() if log.mode[frame] != "play_on"]] = 1
    passages = whistles.cumsum()

    def passage(touch: Touch) -> int:
        return passages[max(touch.frame - 1, 0)]  # a touch shows in the frame after it

    def scored(touch: Touch) -> bool:
        end = int(np.searchsorted(passages, passage(touch), "right"))
        return end < len(passages) and log.mode[end] == "goal" + SUFFIXES[touch.side]

    passes, shots = [], []
    for touch, following in pairwise([*touches, Touch(len(log.time), CONTESTED)]):
        unbroken = following.frame < len(log.time) and passage(touch) == passage(following)
        if touch.side == NOBODY:
            continue
        if unbroken and following.side == touch.side:
            if _is_pass(log, touch, following):
                passes.append(touch)
        elif _is_aimed_at_goal(log, touch) or (not unbroken and scored(touch)):
            shots.append(touch)
    sides = np.array([NOBODY, *(touch.side for touch in touches)])
    latest = np.searchsorted([touch.frame for touch in touches], range(len(log.time)), "right")
    return Events(passes, shots, sides[latest])


def _touches(log: GameLog) -> list[Touch]:
    def succeeded(attempt: State, fault: State) -> NDArray[np.bool_]:
        return log.flagged(attempt) & ~log.flagged(fault)

    # The tackle bit stays on while the tackler lies on the ground.
    tackles = succeeded(State.TACKLE, State.TACKLE_FAULT)
    tackles[1:] &= ~tackles[:-1]
    touching = succeeded(State.KICK, State.KICK_FAULT) | succeeded(State.CATCH, State.CATCH_FAULT)
    touching |= tackles
    contested = touching[:, :TEAM_SIZE].any(1) & touching[:, TEAM_SIZE:].any(1)
    players = np.where(contested, CONTESTED, touching.argmax(1))
    return [Touch(int(frame), int(players[frame])) for frame in np.flatnonzero(touching.any(1))]


def _is_pass(log: GameLog, touch: Touch, following: Touch) -> bool:
    """A kick towards the mate who next touches the ball, unless it was hit hard at the goal."""
    kicked = log.state[touch.frame, touch.player] & State.KICK
    velocity = log.ball_velocity[touch.frame]
    if following.player == touch.player or not kicked or not velocity:
        return False
    start = log.ball[touch.frame] - velocity
    receiver = (log.place[touch.frame, following.player] - start) * abs(velocity) / velocity
    return bool(
        abs(log.place[following.frame, following.player] - start) >= PASS_LENGTH
        and abs(receiver.imag) <= PASS_REACH + PASS_SPREAD * receiver.real
        and not (abs(velocity) >= SHOT_SPEED and _points_at_goal(log, touch))
    )


def _is_aimed_at_goal(log: GameLog, touch: Touch) -> bool:
    """Left alone, the ball would cross the goal line in front of the goal area."""
    ball = touch.side * log.ball[touch.frame]
    roll = touch.side * log.ball_velocity[touch.frame].real
    gets_there = roll > max(HALF_LENGTH - ball.real, 0) * (1 - log.ball_decay)
    return bool(
        abs(HALF_LENGTH - ball) <= SHOT_RANGE and gets_there and _points_at_goal(log, touch)
    )


def _points_at_goal(log: GameLog, touch: Touch) -> bool:
    ball = touch.side * log.ball[touch.frame]
    velocity = touch.side * log.ball_velocity[touch.frame]
    if velocity.real <= 0:
        return False
    crossing = ball.imag + (HALF_LENGTH - ball.real) * velocity.imag / velocity.real
    return bool(abs(crossing) <= GOAL_AREA_Y)
