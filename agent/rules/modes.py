"""Play modes. The server's `kick_in_l` is the mode KICK_IN together with the side LEFT."""

from enum import IntEnum

from evoleven.agent.rules.pitch import LEFT, NOBODY, RIGHT
from evoleven.base.jit import inlined


class Mode(IntEnum):
    BEFORE_KICK_OFF = 0
    TIME_OVER = 1
    PLAY_ON = 2
    DROP_BALL = 3
    # Restarts name the side that kicks.
    KICK_OFF = 4
    KICK_IN = 5
    FREE_KICK = 6
    CORNER_KICK = 7
    INDIRECT_FREE_KICK = 8
    GOAL_KICK = 9
    # Stoppages name the side that scored or offended.
    GOAL = 10
    OFFSIDE = 11
    FOUL_CHARGE = 12
    BACK_PASS = 13
    FREE_KICK_FAULT = 14
    CATCH_FAULT = 15


_SUFFIXES = {LEFT: "_l", RIGHT: "_r", NOBODY: ""}


def mode_name(mode: int, side: int) -> str:
    """The server's name for a mode."""
    return Mode(mode).name.lower() + _SUFFIXES[side if mode >= Mode.KICK_OFF else NOBODY]


MODES_BY_NAME = {
    mode_name(mode, side): (mode, side)
    for mode in Mode
    for side in ((LEFT, RIGHT) if mode >= Mode.KICK_OFF else (NOBODY,))
}


@inlined
def is_restart(mode: int) -> bool:
    return Mode.KICK_OFF <= mode <= Mode.GOAL_KICK


@inlined
def is_stoppage(mode: int) -> bool:
    """The clock stands still, and players move but may not play the ball."""
    return mode >= Mode.GOAL
