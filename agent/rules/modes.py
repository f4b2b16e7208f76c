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
    # A shoot-out's modes name the side that takes the penalty.
    PENALTY_SETUP = 10
    PENALTY_READY = 11
    PENALTY_TAKEN = 12
    PENALTY_MISS = 13
    PENALTY_SCORE = 14
    # Stoppages name the side that scored or offended.
    GOAL = 15
    OFFSIDE = 16
    FOUL_CHARGE = 17
    BACK_PASS = 18
    FREE_KICK_FAULT = 19
    CATCH_FAULT = 20


_SUFFIXES = {LEFT: "_l", RIGHT: "_r", NOBODY: ""}


def mode_name(mode: int, side: int) -> str:
    """The server's name for a mode."""
    return Mode(mode).name.lower() + _SUFFIXES[side if mode >= Mode.KICK_OFF else NOBODY]


MODES_BY_NAME = {
    mode_name(mode, side): (mode, side)
    for mode in Mode
    for side in ((LEFT, RIGHT) if mode >= Mode.KICK_OFF else (NOBODY,))
}


def _both(*names: str) -> list[str]:
    return [name + side for name in names for side in ("_l", "_r")]


# The server's names in the order of the numbers that monitors and binary logs use.
NUMBERED_MODES = (
    *("", "before_kick_off", "time_over", "play_on"),
    *_both("kick_off", "kick_in", "free_kick", "corner_kick", "goal_kick", "goal"),
    *("drop_ball", *_both("offside", "penalty_kick"), "first_half_over", "pause", "human_judge"),
    *_both("foul_charge", "foul_push", "foul_multiple_attack", "foul_ballout", "back_pass"),
    *_both("free_kick_fault", "catch_fault", "indirect_free_kick", "penalty_setup"),
    *_both("penalty_ready", "penalty_taken", "penalty_miss", "penalty_score", "illegal_defense"),
)


@inlined
def is_restart(mode: int) -> bool:
    return Mode.KICK_OFF <= mode <= Mode.GOAL_KICK


@inlined
def is_shoot_out(mode: int) -> bool:
    return Mode.PENALTY_SETUP <= mode <= Mode.PENALTY_SCORE


@inlined
def ball_is_live(mode: int) -> bool:
    return mode == Mode.PLAY_ON or mode == Mode.PENALTY_TAKEN


@inlined
def penalty_frame(end: int, taker: int, side: int) -> int:
    """The side whose frame a player of `side` uses when `taker` shoots at `end`'s goal."""
    return -end * taker * side


@inlined
def is_stoppage(mode: int) -> bool:
    """The clock stands still, and players move but may not play the ball."""
    return mode >= Mode.GOAL
