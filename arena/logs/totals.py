"""The statistics of many logs, added up for each team."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from statistics import fmean
from typing import Any

from evoleven.arena.logs.events import ORIGINS
from evoleven.arena.logs.stats import ROWS, LogStats, TeamStats
from evoleven.base.outputs import table_as_text


@dataclass(frozen=True)
class TeamTotals(TeamStats):
    """Counts are sums, and percentages and distances are means over the cycles played."""

    games: int
    goals_against: int


@dataclass(frozen=True)
class Totals:
    """What `stats` returns for several logs: each one's statistics, and each team's totals."""

    logs: list[LogStats]
    teams: dict[str, TeamTotals]  # by name; a team that met itself has one for each side


def add_up(logs: Sequence[LogStats]) -> Totals:
    games: dict[str, list[tuple[TeamStats, TeamStats, int]]] = defaultdict(list)
    for log in logs:
        for side, ours, theirs in ("left", log.left, log.right), ("right", log.right, log.left):
            name = ours.name if ours.name != theirs.name else f"{ours.name} ({side})".lstrip()
            games[name].append((ours, theirs, max(1, log.cycles)))
    return Totals(
        list(logs), {name: _totals(name, *zip(*each, strict=True)) for name, each in games.items()}
    )


def _totals(
    name: str, ours: Sequence[TeamStats], theirs: Sequence[TeamStats], cycles: Sequence[int]
) -> TeamTotals:
    def total(field: str) -> Any:
        values = [value for each in ours if (value := getattr(each, field)) is not None]
        match values:
            case [float(), *_]:
                return fmean(values, cycles)
            case [dict() as first, *_]:
                return {key: sum(each[key] for each in values) for key in first}
        return sum(values) if values else None

    sums = {field.name: total(field.name) for field in fields(TeamStats) if field.name != "name"}
    return TeamTotals(name, **sums, games=len(ours), goals_against=sum(it.goals for it in theirs))


def totals_as_text(totals: Totals) -> str:
    teams = list(totals.teams.values())
    rows = [["", *(each.name for each in teams)]]
    goals, *others = (row[:3] for row in ROWS)
    shown = ("games", "Games", "{}"), goals, ("goals_against", "Goals against", "{}"), *others
    for field, label, form in shown:
        values = [getattr(each, field) for each in teams]
        if any(value is not None for value in values):
            rows.append([label, *("" if it is None else form.format(it) for it in values)])
    for verb in "scored", "conceded":
        for origin in ORIGINS:
            if any(counts := [getattr(each, f"{verb}_from")[origin] for each in teams]):
                rows.append([f"{verb.title()}: {origin.replace('_', ' ')}", *map(str, counts)])
    return table_as_text(rows)
