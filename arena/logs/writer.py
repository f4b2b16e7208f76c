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
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.rules.vision import DEGREES_PER_VIEW_WIDTH
from evoleven.agent.team.team import Team
from evoleven.arena.logs.game_log import TEAM_MESSAGE, Legend, State
from evoleven.arena.logs.numerals import filled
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
_SHOW = f"(show %d {_OBJECTS})\n"
_MESSAGE = b'(msg %%d %d "%%b")\n' % LOG_BOARD
_CARDS = np.array([0, State.YELLOW_CARD, State.RED_CARD])


class LogWriter:
    """A context manager. A side is a name, or a team whose choices will be recorded too."""

    def __init__(self, path: Path, sides: Sequence[Team | str], header: Iterable[str]) -> None:
        self._path = path
        try:
            self._file = (
                gzip.open(path, "xb", compresslevel=1) if path.suffix == ".gz" else path.open("xb")  # noqa: SIM115
            )
        except OSError as error:
            raise self._failure(error) from None
        self.names = [side if isinstance(side, str) else side.name for side in sides]
        self._mode = self._teams = ""
        self._time: int | None = None  # of the frame that messages belong to
        lines = [f"{line}\n".encode() for line in ("ULG6", *header)]
        for letter, side in zip("lr", sides, strict=True):
            if isinstance(side, Team):
                legend = Legend(name=side.name, features=side.features, actions=side.actions)
                text = f"({TEAM_MESSAGE} {letter} {json.dumps(legend.model_dump())})"
                lines.append(_MESSAGE % (0, text.encode()))
        self._write(lines)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            self._file.close()
        except OSError as error:
            raise self._failure(error) from None

    def record_steps(
        self, games: Any, messages: Iterable[Iterable[bytes]], view_angles: Any = None
    ) -> None:
        """The game after each of several steps, and messages about the frame before each.

        Like rcssserver, this leaves out the waits around the halves.
        """
        shows = filled(_SHOW, np.column_stack([games["time"], _objects(games, view_angles)]))
        clocks = games[["time", "mode", "mode_side"]].tolist()
        lines = []
        for (time, number, side), score, show, earlier in zip(
            clocks, _scores(games), shows, messages, strict=True
        ):
            if self._time is not None:
                lines += [_MESSAGE % (self._time, message) for message in earlier]
            if number == Mode.BEFORE_KICK_OFF or self._mode == "time_over":
                self._time = None
                continue
            mode, teams = mode_name(number, side), _teams_text(*self.names, score)
            if mode != self._mode:
                lines.append(f"(playmode {time} {mode})\n".encode())
            if teams != self._teams:
                lines.append(f"(team {time} {teams})\n".encode())
            self._time, self._mode, self._teams = time, mode, teams
            lines.append(show)
        self._write(lines)

    def _write(self, lines: Iterable[bytes]) -> None:
        try:
            self._file.write(b"".join(lines))
        except OSError as error:
            raise self._failure(error) from None

    def _failure(self, error: OSError) -> EvolevenError:
        return EvolevenError(f"cannot write {self._path}: {error.strerror}")


def _plain_name(name: str) -> str:
    """As other tools can read it. The full name travels in a message."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w.+-]", "_", letters)[:LONGEST_NAME] or "null"


def teams_text(names: Sequence[str], game: Any) -> str:
    return _teams_text(*names, *_scores(game[None]))


@lru_cache(maxsize=16)
def _teams_text(left: str, right: str, score: tuple[int, ...]) -> str:
    return " ".join([_plain_name(left), _plain_name(right), *map(str, score)])


def _scores(games: Any) -> list[tuple[int, ...]]:
    """Goals, and once a penalty has been taken, each side's scored and missed."""
    columns = [games["left_goals"], games["right_goals"]]
    for side in games["shoot_out"]["left"], games["shoot_out"]["right"]:
        columns += [side["scored"], side["taken"] - side["scored"]]
    return [tuple(row if any(row[2:]) else row[:2]) for row in np.transpose(columns).tolist()]


def objects_text(game: Any, view_angles: Any = None) -> str:
    """The ball and players of a `show`. `view_angles` are needed for protocols before 18."""
    return filled(_OBJECTS, _objects(game[None], view_angles))[0].decode()


def _objects(games: Any, view_angles: Any) -> Any:
    """The numbers of _OBJECTS, with a row for each game."""
    players, ball = games["players"], games["ball"]
    if view_angles is None:
        view_angles = players["view_width"] * DEGREES_PER_VIEW_WIDTH
    place, velocity, counts = players["pos"], players["vel"], players["counts"]
    columns = [
        *(players["kind_id"], _states(players, games["steps"][:, None])),
        *(place.real, place.imag, velocity.real, velocity.imag),
        *(players["body"], players["neck"], np.reshape(view_angles, players.shape)),
        *(players[name] for name in ("stamina", "effort", "recovery", "stamina_reserve")),
        *(counts[name] for name in (*_COUNTS, "tackle")),
    ]
    motion = np.column_stack([ball["pos"], ball["vel"]]).view(float)
    return np.hstack([motion, np.stack(columns, -1).reshape(len(games), -1)])


def _states(players: Any, steps: Any) -> Any:
    doing = (
        players["events"]
        | players["tackle_events"] * (players["tackling_until"] > steps)
        | (players["fouled_until"] > steps) * int(State.FOUL_CHARGED)
        | players["goalie"] * int(State.GOALIE)
        | int(State.STAND)
    )
    return doing * players["present"] | _CARDS.take(players["cards"], mode="clip")
