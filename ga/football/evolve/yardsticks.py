"""How good a champion is: its record against each built-in team, kept for the run's report."""

from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel

from evoleven.agent.team.builtin import BUILTIN_TEAMS
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import load_team
from evoleven.arena.job import MatchJob, Rules, fixtures
from evoleven.arena.play import prepare
from evoleven.arena.series import Series, WinRecord
from evoleven.base.files import read_json, validated, write_atomically
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.runs import Run

FILE = "yardsticks.json"
MOST_GAMES = 24  # against each


class Yardsticks(BaseModel):
    """Against the built-in teams that the run's own test left out."""

    format: Literal[1] = 1
    champion: int  # its number, since a resumed run has another
    records: dict[str, WinRecord]


def _tested(run: Run) -> dict[str, Any]:
    records = (run.result or {})["records"]
    return {it["opponent"]: it for it in records if it["opponent"] in BUILTIN_TEAMS}


def start_measuring(run: Run, champion: Team, evaluator: Evaluator) -> Callable[[], None]:
    """Sets the workers playing. What it returns waits for them, and saves the records."""
    settings, number = run.settings, (run.result or {})["champion"]
    names = [name for name in BUILTIN_TEAMS if name not in _tested(run)]
    games = fixtures(min(settings["test_games"], MOST_GAMES), settings["seed"], "yardsticks")
    changes = tuple(settings.get("parameters", {}).items())
    rules = Rules(half_time=settings["half_time"], changes=changes)
    jobs = [MatchJob(champion, load_team(name), games, rules) for name in names]
    for job in jobs:
        prepare(job)
    playing = evaluator.submit(jobs)

    def save() -> None:
        records = (Series.of_outcomes(outcomes).record for outcomes in playing.outcomes())
        found = Yardsticks(champion=number, records=dict(zip(names, records, strict=True)))
        write_atomically(run.path / FILE, found.model_dump_json(indent=2))

    return save


def yardstick_records(run: Run) -> list[dict[str, Any]]:
    """As a finished run's own records are, weakest opponent first, for those that it has met."""
    records, file = _tested(run), run.path / FILE
    if file.exists():
        found = validated(Yardsticks, read_json(file), file)
        if found.champion == (run.result or {})["champion"]:
            records |= {
                name: {"opponent": name, **it.as_json()} for name, it in found.records.items()
            }
    return [records[name] for name in BUILTIN_TEAMS if name in records]
