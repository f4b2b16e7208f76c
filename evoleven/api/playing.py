"""Playing games between two teams."""

from collections.abc import Iterable
from pathlib import Path

from evoleven.agent.extend.extension import load_extension
from evoleven.agent.team.team import Team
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
from evoleven.arena.play import prepare
from evoleven.arena.series import Series
from evoleven.base.errors import EvolevenError
from evoleven.base.paths import user_path
from evoleven.ga.football.matches import play_each
from evoleven.ga.progress import show_progress
from evoleven.ga.workers import available_cores, open_workers

__all__ = ["MatchResult", "Series", "SideStats", "VoidMatch", "match"]

MAX_GAMES = 100_000


def match(
    team: str | Path | Team,
    opponent: str | Path | Team,
    *,
    games: int = 1,
    seed: int = 1,
    server: ServerName = "embedded",
    half_time: int = 300,
    log: str | Path | None = None,
    modules: Iterable[str | Path] = (),
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Series:
    """Play `games` games on alternating sides, with `team` on the left in the first.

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
        Rules(server, half_time),
        user_path(log).absolute() if log else None,
    )
    prepare(job)
    if scheduler is None:
        workers = min(available_cores() if workers is None else workers, games)
    outcomes = []
    with open_workers(workers, scheduler) as executor, show_progress(progress) as update:
        for outcome in play_each(executor, [job], visits=False):
            outcomes.append(outcome)
            update(len(outcomes) / games, f"game {len(outcomes)} of {games}")
    return Series.of_outcomes(outcomes)
