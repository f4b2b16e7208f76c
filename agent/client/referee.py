"""The state of the game, as one player has heard it from the referee."""

import re

from evoleven.agent.protocol.events import SIDES
from evoleven.agent.rules.modes import (
    MODES_BY_NAME,
    Mode,
    is_restart,
    is_shoot_out,
    is_stoppage,
    penalty_frame,
)
from evoleven.agent.rules.pitch import LEFT, NOBODY, RIGHT
from evoleven.agent.sense.perception import LATEST_STRAGGLER

# The server's rarer offences, which a player treats as any other foul.
_FOULS = ("foul_push", "foul_multiple_attack", "foul_ballout", "illegal_defense")
_MODES: dict[str, tuple[Mode, int]] = MODES_BY_NAME | {
    f"{foul}_{letter}": (Mode.FOUL_CHARGE, side)
    for foul in _FOULS
    for letter, side in SIDES.items()
}
_SIDED_CALL = re.compile(r"(goal|red_card|goalie_catch_ball|penalty_onfield)_([lr])(?:_(\d{1,6}))?")


class HeardGame:
    def __init__(self) -> None:
        self.mode = Mode.BEFORE_KICK_OFF
        self.side = NOBODY  # that the mode names
        self.goals = {LEFT: 0, RIGHT: 0}
        self.sent_off: set[tuple[int, int]] = set()  # sides and numbers
        self.catcher = NOBODY  # the side whose goalie's catch has just been called
        self.penalty_end = NOBODY  # the side at whose goal a shoot-out takes place
        self.penalties: dict[int, set[int]] = {LEFT: set(), RIGHT: set()}  # when each was scored
        self.ball_is_dead = False  # so that seeing it roll means that `play_on` was lost
        self.since = -1  # when the mode was called, if we were there

    def hear(self, call: str, time: int) -> None:
        if 1 < self.since - time <= LATEST_STRAGGLER:
            return  # overtaken by a later call
        if sided := _SIDED_CALL.fullmatch(call):
            what, side, number = sided[1], SIDES[sided[2]], int(sided[3] or 0)
            if what == "goal":
                self.goals[side] = max(self.goals[side], number)
                self._enter(Mode.GOAL, side, time)
            elif what == "red_card":
                self.sent_off.add((side, number))
            elif what == "penalty_onfield":
                self.penalty_end = side
            else:
                self.catcher = side
        elif call in _MODES:
            mode, side = _MODES[call]
            self._enter(mode, side, time)
        elif call.startswith("time_up"):
            self._enter(Mode.TIME_OVER, NOBODY, time)

    def frame_of(self, side: int) -> int:
        in_shoot_out = self.penalty_end and is_shoot_out(self.mode)
        return penalty_frame(self.penalty_end, self.side, side) if in_shoot_out else side

    def last_possible_time(self, drop_ball_time: int) -> float:
        """If the clock passes this, the call that ended the mode was lost on its way."""
        if self.mode in (Mode.BEFORE_KICK_OFF, Mode.DROP_BALL) or is_stoppage(self.mode):
            return self.since + 2
        if is_restart(self.mode) and drop_ball_time > 0:
            return self.since + drop_ball_time + 2
        return float("inf")

    def _enter(self, mode: Mode, side: int, time: int) -> None:
        self.mode, self.side, self.since = mode, side, time
        self.ball_is_dead = is_restart(mode) and mode != Mode.GOAL_KICK
        if mode == Mode.PENALTY_SCORE:
            self.penalties[side].add(time)
