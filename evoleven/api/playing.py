"""Playing games between two teams."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from evoleven.agent.extend.extension import ModuleSpec, load_extension
from evoleven.agent.team.team_file import TeamSpec
from evoleven.arena.contestants import find_contestant, told_apart
from evoleven.arena.job import (
    MatchJob,
    MatchResult,
    Rules,
    ServerName,
    SideStats,
    VoidMatch,
    fixtures,
)
from evoleven.arena.parameters import changed_parameters
from evoleven.arena.play import prepare
from evoleven.arena.series import Series
from evoleven.base.errors import EvolevenError
from evoleven.base.paths import user_path
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.football.games import Games
from evoleven.ga.football.genome import Genome
from evoleven.ga.progress import show_progress
from evoleven.ga.workers import available_cores

__all__ = [
    "Evaluator",
    "Games",
    "Genome",
    "MatchResult",
    "Series",
    "SideStats",
    "VoidMatch",
    "match",
]

MAX_GAMES = 100_000


def match(
    team: TeamSpec,
    opponent: TeamSpec,
    *,
    games: int = 1,
    seed: int = 1,
    server: ServerName = "embedded",
    half_time: int = 300,
    knockout: bool = False,
    parameters: Mapping[str, Any] | None = None,
    log: str | Path | None = None,
    modules: Iterable[ModuleSpec] = (),
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    watch: bool = False,
    speed: float = 2.0,
) -> Series:
    """Play `games` games on alternating sides, with `team` on the left in the first.

    With `knockout`, a draw goes to extra time and then to penalties.
    With `watch`, each game is drawn in the terminal at `speed` times real time.
    Each game's log goes to the folder `log`, if one is given.
    """
    if not 1 <= games <= MAX_GAMES:
        raise EvolevenError(f"a match has 1 to {MAX_GAMES} games, not {games}")
    loaded = load_extension(modules).modules
    specs = {"team": team, "opponent": opponent}
    teams = told_apart({part: find_contestant(it, loaded) for part, it in specs.items()}, specs)
    job = MatchJob(
        teams["team"],
        teams["opponent"],
        fixtures(games, seed, "match"),
        Rules(server, half_time, knockout, changes=changed_parameters(parameters)),
        user_path(log).absolute() if log else None,
    )
    prepare(job)
    if watch:
        from evoleven.arena.replay.live import watch_job

        watch_job(job, speed)
    if scheduler is None:
        workers = min(available_cores() if workers is None else workers, games)
    outcomes = []
    with Evaluator(workers, scheduler) as evaluator, show_progress(progress) as update:
        for outcome in evaluator.stream([job], visits=False):
            outcomes.append(outcome)
            update(len(outcomes) / games, f"game {len(outcomes)} of {games}")
    return Series.of_outcomes(outcomes)
