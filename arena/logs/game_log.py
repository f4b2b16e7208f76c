"""A match as its log tells it: one row of each array for each logged cycle, here called a frame.

Places are complex numbers in the server's frame, and angles are in degrees. Players are the left
team's 1 to 11 and then the right team's. While the clock is stopped, frames share a time.
"""

from dataclasses import dataclass, field, replace
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from evoleven.agent.mind.table import Feature
from evoleven.arena.logs.thoughts import Thoughts

NO_CHOICE = -1

# Our additions travel as messages, which other tools pass over.
TEAM_MESSAGE = "evoleven_team"
CHOICES_MESSAGE = "evoleven_choices"


class State(IntFlag):
    """The bits of a player's state that we read or write."""

    STAND = 0x1
    KICK = 0x2
    KICK_FAULT = 0x4
    GOALIE = 0x8
    CATCH = 0x10
    CATCH_FAULT = 0x20
    TACKLE = 0x1000
    TACKLE_FAULT = 0x2000
    FOUL_CHARGED = 0x20000
    YELLOW_CARD = 0x40000
    RED_CARD = 0x80000


class Legend(BaseModel):
    """A table team's full name, and the words for the cells and actions that it logs."""

    name: str
    features: tuple[Feature, ...] = Field(max_length=64)
    actions: tuple[str, ...]


@dataclass(frozen=True)
class GameLog:
    names: tuple[str, str]
    score: tuple[int, int]
    shoot_out: tuple[int, int] | None  # penalties scored, if it came to that
    complete: bool  # whether it reaches time_over
    has_yellow_cards: bool  # whether its form records them
    ball_decay: float
    legends: tuple[Legend | None, Legend | None]

    # For each frame.
    time: NDArray[np.int64]
    mode: NDArray[np.object_]  # the server's name for it
    goals: NDArray[np.int64]  # left and right
    ball: NDArray[np.complex128]
    ball_velocity: NDArray[np.complex128]

    # For each frame and player.
    state: NDArray[np.int32]
    place: NDArray[np.complex128]
    body: NDArray[np.float32]
    neck: NDArray[np.float32]
    view_width: NDArray[np.float32]
    stamina: NDArray[np.float32]
    cell: NDArray[np.int32]  # what the player chose on seeing this frame, or NO_CHOICE
    action: NDArray[np.int32]

    thoughts: Thoughts = field(default_factory=Thoughts)

    def flagged(self, flag: State) -> NDArray[np.bool_]:
        return self.state & int(flag) != 0

    def before_shoot_out(self) -> "GameLog":
        modes = self.mode[changes := self.mode_changes()]
        starts = changes[[mode.startswith("penalty_setup") for mode in modes]]
        if not len(starts) or not starts[0]:
            return self
        tracks = {
            name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(self, **{name: track[: starts[0]] for name, track in tracks.items()})  # type: ignore[arg-type]

    def mode_changes(self) -> NDArray[np.intp]:
        """The frames at which a play mode begins."""
        return np.flatnonzero(np.append(True, self.mode[1:] != self.mode[:-1]))
