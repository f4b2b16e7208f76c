"""Run folders, and reports on them."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from evoleven.base.errors import EvolevenError
from evoleven.base.paths import optional_path, user_path
from evoleven.ga import runs
from evoleven.ga.runs import Run

__all__ = ["Run", "load_run", "report"]

RunSpec = str | Path | Run


def load_run(folder: RunSpec, modules: Iterable[Any] = ()) -> Run:
    """A run's settings, DEAP logbook and result, as far as they have been saved.

    A run of football also has its `champion` and `population`, which may need `modules`.
    """
    run = runs.load_run(user_path(folder))
    if run.kind != "football":
        return run
    from evoleven.agent.extend.extension import load_extension
    from evoleven.ga.football.evolve.stored import FootballRun

    return FootballRun(**vars(run), modules=load_extension(modules).modules)


def report(
    folders: RunSpec | Iterable[RunSpec],
    out: str | Path | None = None,
    *,
    figures: str | Path | None = None,
    figure_format: str = "svg",
) -> Path:
    """Write one HTML page on some runs, and return its path. A folder of runs stands for them all.

    The page is report.html, inside the run if there is just one. With `figures`, each figure is
    also saved in that folder, as "svg", "png" or "pdf".
    """
    from evoleven.ga.football.evolve.inputs import football_basis
    from evoleven.ga.football.evolve.settings import KIND
    from evoleven.ga.football.report.sections import football_sections
    from evoleven.ga.report import write_report

    specs = [folders] if isinstance(folders, RunSpec) else list(folders)
    found = list({run.path.resolve(): run for spec in specs for run in _runs_in(spec)}.values())
    if not found:
        raise EvolevenError("there is no run to report on")
    if len(kinds := sorted({run.kind for run in found})) > 1:
        raise EvolevenError(f"runs of different kinds cannot share a report: {', '.join(kinds)}")
    page = user_path(out or (found[0].path if len(found) == 1 else Path()) / "report.html")
    if kinds[0].startswith("deadend-"):
        from evoleven.deadend.ui.report import write_dead_end_report

        write_dead_end_report(found, page, optional_path(figures), figure_format)
    elif kinds == [KIND]:
        sections = partial(football_sections, page=page)
        write_report(found, page, sections, optional_path(figures), figure_format, football_basis)
    else:
        write_report(found, page, figures=optional_path(figures), figure_format=figure_format)
    return page


def _runs_in(spec: RunSpec) -> list[Run]:
    if isinstance(spec, Run):
        return [spec]
    path = user_path(spec)
    inner = [folder for folder in sorted(path.glob("[!.]*")) if runs.is_run(folder)]
    return [run for folder in inner for run in _runs_in(folder)] or [runs.load_run(path)]
