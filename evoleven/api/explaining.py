"""A team's table in words."""

from collections.abc import Iterable
from pathlib import Path

from evoleven.agent.extend.extension import ModuleSpec, load_extension
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import load_team
from evoleven.arena.contestants import told_apart
from evoleven.arena.job import MatchJob, Rules
from evoleven.arena.play import prepare
from evoleven.base.errors import EvolevenError
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.football.explain.explanation import Explanation, explain_team
from evoleven.ga.football.explain.games import Bench
from evoleven.ga.football.explain.text import explanation_as_text
from evoleven.ga.progress import show_progress

__all__ = ["Explanation", "explain", "explanation_as_text"]

MAX_GAMES = 10_000


def explain(
    team: Team | str | Path,
    other: Team | str | Path | None = None,
    *,
    opponent: Team | str | Path = "scripted",
    games: int = 48,
    cells: int = 10,
    seed: int = 1,
    half_time: int = Rules.half_time,
    workers: int | None = None,
    modules: Iterable[ModuleSpec] = (),
    progress: bool = False,
) -> Explanation:
    """Play embedded games to find a team's rules, or how it differs from `other`.

    The `cells` most used cells are each changed for `games` games, to measure what they are worth.
    """
    if not 2 <= games <= MAX_GAMES:
        raise EvolevenError(f"games must be from 2 to {MAX_GAMES}, not {games}")
    if cells < 0:
        raise EvolevenError(f"cells must be 0 or more, not {cells}")
    specs = {"team": team, "opponent": opponent} | ({} if other is None else {"other": other})
    code = load_extension(modules).modules
    teams = told_apart({part: load_team(spec, code) for part, spec in specs.items()}, specs)
    ours, rival, theirs = teams["team"], teams["opponent"], teams.get("other")
    rules = Rules(half_time=half_time)
    for each in (ours, theirs or ours):
        prepare(MatchJob(each, rival, (), rules))
    with Evaluator(workers) as evaluator, show_progress(progress) as update:
        bench = Bench(evaluator, rules, seed)
        return explain_team(ours, theirs, rival, bench, games, cells, update)
