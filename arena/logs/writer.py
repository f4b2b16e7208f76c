"""Writes a game as it is played, as a standard log of text version 6."""

import gzip
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from evoleven.agent.rules.modes import Mode, mode_name
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vision import DEGREES_PER_VIEW_WIDTH
from evoleven.agent.team.team import Team
from evoleven.arena.engine.state import GameState
from evoleven.arena.logs.game_log import CHOICES_MESSAGE, TEAM_MESSAGE, Legend, State
from evoleven.base.errors import EvolevenError

LONGEST_NAME = 15  # rcssserver's limit
LOG_BOARD = 2  # for messages that are not meant for spectators

_COUNTS = ("kick", "dash", "turn", "catch", "move", "turn_neck", "change_view")
_PLAYER = (
    "%d %#x %g %g %g %g %g %g (v h %d) (fp 0 0) (s %g %g %g %g) (c" + 7 * " %d" + " 0 %d 0 0 0)"
)
_OBJECTS = "((b) %g %g %g %g)" + "".join(
    f" (({side} {n + 1}) {_PLAYER})" for side in "lr" for n in range(TEAM_SIZE)
)
_CARDS = np.array([0, State.YELLOW_CARD, State.RED_CARD])


class LogWriter:
    """A context manager. A side is a name, or a team whose choices will be recorded too."""

    def __init__(self, path: Path, sides: Sequence[Team | str], header: Iterable[str]) -> None:
        self._path = path
        try:
            self._file = (
                gzip.open(path, "xt", compresslevel=1, encoding="ascii", newline="")  # noqa: SIM115
                if path.suffix == ".gz"
                else path.open("x", encoding="ascii", newline="")
            )
        except OSError as error:
            raise self._failure(error) from None
        self.names = [side if isinstance(side, str) else side.name for side in sides]
        self._mode = self._teams = ""
        self._time: int | None = None  # of the frame that choices belong to
        self._write("\n".join(["ULG6", *header]))
        for letter, side in zip("lr", sides, strict=True):
            if isinstance(side, Team):
                legend = Legend(name=side.name, features=side.features, actions=side.actions)
                self._message(0, TEAM_MESSAGE, f"{letter} {json.dumps(legend.model_dump())}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            self._file.close()
        except OSError as error:
            raise self._failure(error) from None

    def record(self, game: GameState, view_angles: Any = None) -> None:
        """Call after every step. Like rcssserver, this leaves out the waits around the halves."""
        # As a plain array, whose fields cost a fraction of a record's attributes.
        fields = np.asarray(game)
        time, mode_number, side = (int(fields[key]) for key in ("time", "mode", "mode_side"))
        if mode_number == Mode.BEFORE_KICK_OFF or self._mode == "time_over":
            self._time = None
            return
        self._time = time
        mode, teams = mode_name(mode_number, side), teams_text(self.names, fields)
        if mode != self._mode:
            self._write(f"(playmode {time} {mode})")
        if teams != self._teams:
            self._write(f"(team {time} {teams})")
        self._mode, self._teams = mode, teams
        self._write(f"(show {time} {objects_text(fields, view_angles)})")

    def record_choices(self, cells: Sequence[int], actions: Sequence[int]) -> None:
        """What each player chose on seeing the frame just recorded, or NO_CHOICE."""
        if self._time is not None:
            numbers = np.column_stack([cells, actions]).ravel().tolist()
            self._message(self._time, CHOICES_MESSAGE, " ".join(map(str, numbers)))

    def _message(self, time: int, kind: str, text: str) -> None:
        self._write(f'(msg {time} {LOG_BOARD} "({kind} {text})")')

    def _write(self, line: str) -> None:
        try:
            self._file.write(line + "\n")
        except OSError as error:
            raise self._failure(error) from None

    def _failure(self, error: OSError) -> EvolevenError:
        return EvolevenError(f"cannot write {self._path}: {error.strerror}")


@lru_cache(maxsize=16)
def _plain_name(name: str) -> str:
    """As other tools can read it. The full name travels in a message."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w.+-]", "_", letters)[:LONGEST_NAME] or "null"


def teams_text(names: Sequence[str], game: Any) -> str:
    """Names and goals, and once a penalty has been taken, each side's scored and missed."""
    numbers = [int(game["left_goals"]), int(game["right_goals"])]
    sides = game["shoot_out"][["left", "right"]].item()
    if any(taken for taken, *_ in sides):
        numbers += [count for taken, scored, _ in sides for count in (scored, taken - scored)]
    return " ".join([*map(_plain_name, names), *map(str, numbers)])


def objects_text(game: Any, view_angles: Any = None) -> str:
    """The ball and players of a `show`. `view_angles` are needed for protocols before 18."""
    players = game["players"]
    if view_angles is None:
        view_angles = players["view_width"] * DEGREES_PER_VIEW_WIDTH
    place, velocity, counts = players["pos"], players["vel"], players["counts"]
    columns = [
        players["kind_id"],
        players["events"],  # a stand-in for the state, which has to stay a whole number
        *(place.real, place.imag, velocity.real, velocity.imag),
        *(players["body"], players["neck"], view_angles),
        *(players[name] for name in ("stamina", "effort", "recovery", "stamina_reserve")),
        *(counts[name] for name in (*_COUNTS, "tackle")),
    ]
    numbers = np.array(columns).round(4).T.ravel().tolist()
    numbers[1 :: len(numbers) // PLAYERS] = _states(players, game["steps"]).tolist()
    ball = np.array([game["ball"]["pos"], game["ball"]["vel"]]).view(float).round(4)
    return _OBJECTS % (*ball.tolist(), *numbers)


def _states(players: Any, steps: int) -> Any:
    doing = (
        players["events"]
        | players["tackle_events"] * (players["tackling_until"] > steps)
        | (players["fouled_until"] > steps) * int(State.FOUL_CHARGED)
        | players["goalie"] * int(State.GOALIE)
        | int(State.STAND)
    )
    return doing * players["present"] | _CARDS.take(players["cards"], mode="clip")
