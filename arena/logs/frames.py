"""Gathers what any form of log says, in the order in which it says it, into a GameLog."""

import re
from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from evoleven.agent.rules.params import ServerParams
from evoleven.agent.rules.pitch import PLAYERS
from evoleven.arena.logs.game_log import CHOICES_MESSAGE, NO_CHOICE, TEAM_MESSAGE, GameLog, Legend
from evoleven.arena.logs.thoughts import RECORDS, Thoughts
from evoleven.base.errors import EvolevenError

MAX_FRAMES = 100_000
LARGEST_NUMBER = 1e6
NUMBERS = ("x", "y", "body", "neck", "vw", "stamina")  # of each player, as JSON logs name them

_MESSAGE = re.compile(r"\((\w+) (.*)\)")


class Frames:
    """A method that raises ValueError or OverflowError for bad values keeps none of them."""

    def __init__(self) -> None:
        self.score = 0, 0
        self.shoot_out: tuple[int, int] | None = None
        self.mode = "before_kick_off"
        self.ball_decay = ServerParams.ball_decay
        self.has_yellow_cards = True
        self._names = ["", ""]
        self._complete = False
        self._legends: dict[str, Legend] = {}
        self._modes: list[str] = []
        self._clocks = array("q")  # time and goals
        self._balls = array("d")
        self._states = array("i")
        self._numbers = array("d")
        self._choices: dict[int, array[int]] = {}
        self._thoughts = Thoughts()

    def add(
        self, time: int, ball: Iterable[float], states: Iterable[int], numbers: Iterable[float]
    ) -> None:
        """`ball` is its place and velocity, and `numbers` are each player's NUMBERS in turn."""
        if len(self._modes) == MAX_FRAMES:
            raise EvolevenError(f"more than the limit of {MAX_FRAMES:,} cycles")
        clock, motion = array("q", (time, *self.score)), array("d", ball)
        states, numbers = array("i", states), array("d", numbers)
        self._clocks += clock
        self._balls += motion
        self._states += states
        self._numbers += numbers
        self._modes.append(self.mode)

    def set_mode(self, mode: str) -> None:
        self.mode = mode
        self._complete |= mode == "time_over"

    def set_names(self, names: Sequence[str | None]) -> None:
        """A team that has left keeps its name."""
        self._names = [new or old for new, old in zip(names, self._names, strict=True)]

    def take_message(self, text: str) -> None:
        if message := _MESSAGE.fullmatch(text):
            kind, content = message.groups()
            if kind == TEAM_MESSAGE:
                self._legends[content[:1]] = Legend.model_validate_json(content[2:])
            elif kind == CHOICES_MESSAGE:
                choices = array("i", map(int, content.split()))
                if len(choices) != 2 * PLAYERS or not self._modes:
                    raise ValueError
                self._choices[len(self._modes) - 1] = choices
            elif kind in RECORDS:
                self._thoughts.add(kind, len(self._modes) - 1, content)

    def finish(self) -> GameLog:
        if not (frames := len(self._modes)):
            raise EvolevenError("the log ends before the first cycle of play")
        clocks = np.frombuffer(self._clocks, np.int64).reshape(frames, -1)
        balls = np.frombuffer(self._balls).reshape(frames, -1)
        numbers = np.frombuffer(self._numbers).reshape(frames, PLAYERS, len(NUMBERS))
        sane = (abs(balls) < LARGEST_NUMBER).all(1) & (abs(numbers) < LARGEST_NUMBER).all((1, 2))
        if not sane.all():
            raise EvolevenError(f"cycle {clocks[sane.argmin(), 0]}: an impossible number")
        choices = np.full((frames, PLAYERS, 2), NO_CHOICE, np.int32)
        for frame, row in self._choices.items():
            choices[frame].flat = row
        legends = self._legends.get("l"), self._legends.get("r")
        left, right = (
            legend.name if legend else name
            for legend, name in zip(legends, self._names, strict=True)
        )
        body, neck, view_width, stamina = np.moveaxis(numbers[..., 2:], 2, 0).astype(np.float32)
        return GameLog(
            names=(left, right),
            score=self.score,
            shoot_out=self.shoot_out,
            complete=self._complete,
            has_yellow_cards=self.has_yellow_cards,
            ball_decay=self.ball_decay,
            legends=legends,
            time=clocks[:, 0],
            mode=np.array(self._modes, object),
            goals=clocks[:, 1:],
            ball=balls[:, 0] + 1j * balls[:, 1],
            ball_velocity=balls[:, 2] + 1j * balls[:, 3],
            state=np.frombuffer(self._states, np.int32).reshape(frames, PLAYERS),
            place=numbers[..., 0] + 1j * numbers[..., 1],
            body=body,
            neck=neck,
            view_width=view_width,
            stamina=stamina,
            cell=choices[..., 0],
            action=choices[..., 1],
            thoughts=self._thoughts,
        )
