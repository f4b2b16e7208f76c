"""The statistics of a game log."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evoleven.agent.rules.pitch import LEFT, PLAYERS, RIGHT, TEAM_SIZE
from evoleven.agent.sense.percept import SLOTS
from evoleven.arena.chronicle import possession
from evoleven.arena.job import SideStats
from evoleven.arena.logs.events import ORIGINS, RESTARTS, SIDE_NAMES, Story, as_object, tell
from evoleven.arena.logs.game_log import GameLog, State
from evoleven.arena.tally import Tally, add_frame, side_stats
from evoleven.base.outputs import printable
from evoleven.base.records import new

_SIDES = np.repeat([LEFT, RIGHT], TEAM_SIZE)


@dataclass(frozen=True)
class TeamStats:
    """One team's statistics in one game log."""

    name: str
    goals: int
    ball_distance: float  # mean metres from the team's players to the ball
    in_rival_half: float  # percentage of cycles that the ball spent there
    in_rival_area: float  # the same for the rival penalty area
    possession: float  # percentage of open play after a touch of this team's
    passes: int
    shots: int
    restarts: int  # awarded to the team
    restarts_by_kind: dict[str, int]
    offsides: int
    fouls: int
    yellow_cards: int | None  # binary logs lack them
    red_cards: int
    shoot_out_goals: int | None
    scored_from: dict[str, int]  # goals, by how their moves began
    conceded_from: dict[str, int]

    @property
    def side_stats(self) -> SideStats:
        return SideStats(self.goals, self.ball_distance, self.in_rival_half, self.in_rival_area)


@dataclass(frozen=True)
class LogStats:
    """What `stats` returns for one log."""

    left: TeamStats
    right: TeamStats
    cycles: int  # the clock where the log ends, or a shoot-out begins
    complete: bool  # whether it reaches time_over
    absence: str | None  # who first went missing, other than by a red card


def log_stats(log: GameLog) -> LogStats:
    """A shoot-out counts for nothing but its own score."""
    play = log.before_shoot_out()
    tally, story = _tally(play), tell(play)
    return LogStats(
        _team_stats(play, LEFT, tally, story),
        _team_stats(play, RIGHT, tally, story),
        int(log.time[: len(play.time) + 1][-1]),
        log.complete,
        _absence(log),
    )


def _tally(log: GameLog) -> Tally:
    x, y, sides = np.zeros((3, len(log.time), SLOTS), np.float32)
    x[:, :PLAYERS], y[:, :PLAYERS] = log.place.real, log.place.imag
    sides[:, :PLAYERS] = log.flagged(State.STAND) * _SIDES
    tally = as_object(new(Tally))
    for frame in zip(log.time.tolist(), log.ball.tolist(), x, y, sides, strict=True):
        add_frame(tally, *frame)
    return tally


def _team_stats(log: GameLog, side: int, tally: Tally, story: Story) -> TeamStats:
    index = int(side == RIGHT)
    counts = Counter(each["kind"] for each in story.events if each["side"] == SIDE_NAMES[side])
    restarts = {kind: counts[kind] for kind in RESTARTS}

    def origins(scorers: int) -> dict[str, int]:
        goals = Counter(it["origin"] for it in story.events if it["side"] == SIDE_NAMES[scorers])
        return {origin: goals[origin] for origin in ORIGINS}

    def carded(card: State) -> int:
        return int(log.flagged(card)[:, side == _SIDES].any(0).sum())

    return TeamStats(
        log.names[index],
        *side_stats(tally, side, log.score[index]),
        possession=possession(story.chronicle, side),
        passes=counts["pass"],
        shots=counts["shot"],
        restarts=sum(restarts.values()),
        restarts_by_kind=restarts,
        offsides=counts["offside"],
        fouls=counts["foul"],
        yellow_cards=carded(State.YELLOW_CARD) if log.has_yellow_cards else None,
        red_cards=carded(State.RED_CARD),
        shoot_out_goals=log.shoot_out[index] if log.shoot_out else None,
        scored_from=origins(side),
        conceded_from=origins(-side),
    )


def _absence(log: GameLog) -> str | None:
    playing = (log.mode != "time_over") & (log.mode != "before_kick_off")
    missing = ~log.flagged(State.STAND | State.RED_CARD) & playing[:, None]
    if not missing.any():
        return None
    frame, player = divmod(int(missing.argmax()), PLAYERS)
    side = "left" if player < TEAM_SIZE else "right"
    return f"{side} player {player % TEAM_SIZE + 1} was missing at cycle {log.time[frame]}"


class Row(NamedTuple):
    label: str
    left: str
    right: str
    left_share: float
    headline: bool


ROWS = (
    ("goals", "Goals", "{}", False),
    ("shoot_out_goals", "Shoot-out goals", "{}", True),
    ("possession", "Possession", "{:.1f}%", True),
    ("shots", "Shots", "{}", True),
    ("passes", "Passes", "{}", True),
    ("in_rival_half", "Ball in rival half", "{:.1f}%", True),
    ("in_rival_area", "Ball in rival area", "{:.1f}%", True),
    ("ball_distance", "Distance to ball", "{:.1f} m", True),
    ("restarts", "Restarts", "{}", False),
    ("offsides", "Offsides", "{}", True),
    ("fouls", "Fouls", "{}", True),
    ("yellow_cards", "Yellow cards", "{}", True),
    ("red_cards", "Red cards", "{}", True),
)


def comparison(stats: LogStats) -> list[Row]:
    """The two teams side by side, for people to read."""
    rows = []
    for field, label, form, headline in ROWS:
        left, right = getattr(stats.left, field), getattr(stats.right, field)
        if left is not None:
            share = left / (left + right) if left + right else 0.5
            share = 1 - share if field == "ball_distance" else share  # closer is better
            rows.append(Row(label, form.format(left), form.format(right), share, headline))
    return rows


def stats_as_text(stats: LogStats) -> str:
    left, right = printable(stats.left.name or "Left"), printable(stats.right.name or "Right")
    rows = [("", left, right), *(row[:3] for row in comparison(stats))]
    for origin in ORIGINS:
        if any(goals := [each.scored_from[origin] for each in (stats.left, stats.right)]):
            rows.append((f"Scored: {origin.replace('_', ' ')}", str(goals[0]), str(goals[1])))
    margin = max(len(row[0]) for row in rows)
    width = max(len(left), len(right), 7) + 2
    lines = [f"{label:<{margin}}{one:>{width}}{other:>{width}}" for label, one, other in rows]
    if stats.complete:
        lines.append(f"\nThe match ended at cycle {stats.cycles}.")
    else:
        lines.append(f"\nThis log is incomplete: it stops at cycle {stats.cycles}.")
    if stats.absence:
        lines.append(f"Not a full match: {stats.absence}.")
    return "\n".join(lines)
