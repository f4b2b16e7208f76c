"""An embedded game, drawn in the terminal as it is played."""

import time
from collections import deque
from itertools import islice
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.text import Text

from evoleven.agent.rules.modes import mode_name
from evoleven.agent.rules.params import CYCLES_PER_SECOND
from evoleven.agent.rules.pitch import (
    CENTRE_CIRCLE,
    HALF_LENGTH,
    HALF_WIDTH,
    LEFT,
    PENALTY_AREA_X,
    PENALTY_AREA_Y,
    RIGHT,
    TEAM_SIZE,
)
from evoleven.agent.rules.vectors import COMPASS, clamp
from evoleven.agent.team.team import Team
from evoleven.arena.embedded.match import EmbeddedMatch
from evoleven.arena.engine.shoot_out import penalties_scored
from evoleven.arena.job import MatchJob
from evoleven.base.errors import EvolevenError
from evoleven.base.outputs import printable

MOST_SPEED = 1000.0

_FRAMES_A_SECOND = 30
_COLUMNS_A_ROW = 2.1  # a character is about that much taller than wide
_GRASS = "grey70 on dark_green"
# One is reversed, so that they differ without colour too.
_SHIRTS = {LEFT: "bold black on bright_yellow", RIGHT: "bold reverse bright_cyan on black"}
_NUMBERS = "G23456789XY"  # one character each
_LEGEND = "G is the goalie, and X and Y are 10 and 11. Ctrl-C stops."

Cell = tuple[int, int]


class _Pitch:
    """As large as the terminal allows, with a margin of one character."""

    def __init__(self, width: int, height: int, goal_width: float) -> None:
        fitting = min(
            (width - 3) / (2 * HALF_LENGTH), (height - 5) * _COLUMNS_A_ROW / (2 * HALF_WIDTH)
        )
        self._columns = max(10, int(fitting * HALF_LENGTH))  # from the centre to a goal line
        self._rows = max(3, int(fitting * HALF_WIDTH / _COLUMNS_A_ROW))
        self._marks = {self.cell(point * CENTRE_CIRCLE): "·" for point in COMPASS}
        for end in (-1, 1):
            self._box(end * PENALTY_AREA_X, end * HALF_LENGTH, PENALTY_AREA_Y)
        for end in (-1, 1):
            self._box(0.0, end * HALF_LENGTH, HALF_WIDTH)
            self._box(end * HALF_LENGTH, end * HALF_LENGTH, goal_width / 2, "██")

    def cell(self, place: complex) -> Cell:
        row = clamp(round(place.imag / HALF_WIDTH * self._rows), -self._rows - 1, self._rows + 1)
        column = round(place.real / HALF_LENGTH * self._columns)
        return int(row), int(clamp(column, -self._columns - 1, self._columns + 1))

    def _box(self, one_x: float, other_x: float, y: float, lines: str = "─│") -> None:
        (top, first), (bottom, last) = self.cell(complex(one_x, -y)), self.cell(complex(other_x, y))
        first, last = sorted((first, last))
        self._marks |= {(row, x): lines[1] for row in range(top, bottom + 1) for x in (first, last)}
        self._marks |= {(row, x): lines[0] for row in (top, bottom) for x in range(first, last + 1)}

    def picture(self, game: Any) -> Text:
        things = {
            self.cell(player.pos): (_NUMBERS[index % TEAM_SIZE], _SHIRTS[player.side])
            for index, player in enumerate(game.players)
            if player.present
        }
        ball = self.cell(game.ball.pos)
        things[ball] = "●", things[ball][1] if ball in things else "bold bright_white"
        picture = Text()
        for row in range(-self._rows - 1, self._rows + 2):
            line = Text(style=_GRASS)
            for column in range(-self._columns - 1, self._columns + 2):
                line.append(*things.get((row, column)) or (self._marks.get((row, column), " "),))
            picture.append("\n").append(line)
        return picture


def _scoreboard(game: Any, names: list[str]) -> Text:
    penalties = penalties_scored(game)
    return Text.assemble(
        (f" {names[0]} ", _SHIRTS[LEFT]),
        f" {game.left_goals} - {game.right_goals} ",
        (f" {names[1]} ", _SHIRTS[RIGHT]),
        "  penalties {} - {}".format(*penalties) if penalties else "",
        f"  cycle {game.time}  {mode_name(game.mode, game.mode_side).replace('_', ' ')}",
        no_wrap=True,
    )


def watch_job(job: MatchJob, speed: float) -> None:
    """Show each game at `speed` times real time. A seed gives the same game when played again."""
    team, opponent = job.team, job.opponent
    if job.over_udp or not (isinstance(team, Team) and isinstance(opponent, Team)):
        raise EvolevenError(
            "only an embedded game between Evoleven's own teams can be watched; keep a log of "
            "any other and replay it"
        )
    if not 0 < speed <= MOST_SPEED:
        raise EvolevenError(f"the speed must be above 0 and at most {MOST_SPEED:g}, not {speed:g}")
    console = Console(stderr=True)
    if not console.is_interactive:
        console.print("This is no terminal, so only the end of each game is drawn.")
    for fixture in job.fixtures:
        names = [printable(each.name) for each in (team, opponent)][:: 1 if fixture.left else -1]
        match = EmbeddedMatch(team, opponent, fixture, job.rules)
        if console.is_interactive:
            _animate(match, names, speed, console)
        else:
            deque(match.snapshots(), maxlen=0)  # plays it to the end
        console.print(_frame(match.state[0].game, names, console))


def _animate(match: EmbeddedMatch, names: list[str], speed: float, console: Console) -> None:
    rate, due = CYCLES_PER_SECOND * speed, time.monotonic()
    stride = max(1, round(rate / _FRAMES_A_SECOND))
    # On a screen of its own each frame is drawn over the last, with no erasing to flicker.
    with Live(console=console, screen=True, auto_refresh=False) as live:
        for snapshot in islice(match.snapshots(), 0, None, stride):
            live.update(_frame(snapshot.game, names, console) + f"\n{_LEGEND}", refresh=True)
            due = max(due + stride / rate, time.monotonic())
            time.sleep(max(0.0, due - time.monotonic()))


def _frame(game: Any, names: list[str], console: Console) -> Text:
    return _scoreboard(game, names) + _Pitch(*console.size, game.server.goal_width).picture(game)
