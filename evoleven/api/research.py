"""Studies of many runs, and tournaments of many teams."""

from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from evoleven.agent.extend.extension import ModuleSpec, load_extension
from evoleven.agent.team.team_file import TeamSpec, load_team
from evoleven.arena.contestants import find_contestant
from evoleven.arena.job import Rules, ServerName
from evoleven.arena.parameters import changed_parameters
from evoleven.arena.play import prepare
from evoleven.base.paths import optional_path, user_path
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.football.study.grid import STUDY, plan, run_study, study_inputs, study_settings
from evoleven.ga.football.tournament import Standing, Tournament, play_tournament, round_robin
from evoleven.ga.progress import show_progress
from evoleven.ga.runs import default_folder, open_run, recorded_settings

__all__ = ["Standing", "Tournament", "study", "tournament"]


def study(
    out: str | Path | None = None,
    *,
    config: str | Path | None = None,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """Evolve `runs` teams in every cell of `grid`, and return which settings matter.

    `grid` maps settings of `evolve` to lists of values, and is the paper's unless given. Any other
    setting holds for every run. Resuming with more `runs` adds to a study.
    """
    from evoleven.ga.football.study.summary import summarise

    path = user_path(out) if out else default_folder(STUDY, resume)
    recorded = recorded_settings(path, STUDY) if resume else {}
    chosen, objects = study_settings(settings, optional_path(config), recorded)
    chains = plan(chosen, str(config or "settings"))
    inputs = study_inputs(path, chains, resume, objects)
    with (
        Evaluator(workers, scheduler).started() as evaluator,
        open_run(path, STUDY, chosen, resume, may_change=["runs"]) as folder,
        show_progress(progress) as update,
    ):
        (path / "result.json").unlink(missing_ok=True)
        run_study(folder, chains, inputs, evaluator, update)
        summary = summarise(path, chosen, [trial for chain in chains for trial in chain])
        folder.finish(summary)
    return {"folder": str(path), **summary}


def tournament(
    teams: Iterable[TeamSpec],
    *,
    games: int = 100,
    seed: int = 1,
    server: ServerName = "embedded",
    half_time: int = 300,
    parameters: Mapping[str, Any] | None = None,
    modules: Iterable[ModuleSpec] = (),
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Tournament:
    """Every pair of teams plays `games` games on alternating sides, and all are rated."""
    specs = [teams] if isinstance(teams, str) else list(teams)
    names = [fspath(it) if isinstance(it, str | PathLike) else load_team(it).name for it in specs]
    names = [
        f"{name} #{at + 1}" if names.count(name) > 1 else name for at, name in enumerate(names)
    ]
    loaded = load_extension(modules).modules
    contestants = [find_contestant(spec, loaded) for spec in specs]
    rules = Rules(server, half_time, changes=changed_parameters(parameters))
    jobs = round_robin(contestants, games, seed, rules)
    for job in jobs.values():
        prepare(job)
    with Evaluator(workers, scheduler) as evaluator, show_progress(progress) as update:
        return play_tournament(names, jobs, evaluator, update)
