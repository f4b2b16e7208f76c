"""Evolving a team."""

import sys
from pathlib import Path
from typing import Any

from evoleven.agent.extend.extension import Extension, addition_of
from evoleven.base.paths import optional_path, user_path
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.football.evolve.inputs import Inputs
from evoleven.ga.football.evolve.request import evolve_settings
from evoleven.ga.football.evolve.run import compile_for, evolve_in, stored_inputs
from evoleven.ga.football.evolve.settings import KIND
from evoleven.ga.football.evolve.stored import FootballRun
from evoleven.ga.football.report.pages import write_pages
from evoleven.ga.progress import show_progress
from evoleven.ga.runs import default_folder, load_run, open_run, recorded_settings

__all__ = ["evolve"]


def evolve(
    out: str | Path | None = None,
    *,
    config: str | Path | None = None,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    report: bool = True,
    progress: bool = False,
    **settings: Any,
) -> FootballRun:
    """Evolve a team in the folder `out`, and return the finished run.

    `settings` are those of docs/reference/evolution-settings.md, such as `opponents` and `seed`,
    and override the TOML file `config`. Teams, formations, runs and functions may be objects.
    """
    path = user_path(out) if out else default_folder(KIND, resume)
    recorded = recorded_settings(path, KIND) if resume else {}
    chosen, objects = evolve_settings(settings, optional_path(config), recorded)
    inputs = (stored_inputs(path, chosen, objects) if resume else None) or Inputs.load(
        chosen, objects
    )
    compile_for(inputs, chosen)
    _mention_unused_functions(inputs)
    # Workers start first: those that fork must not inherit the folder's lock.
    with (
        Evaluator(workers, scheduler).started() as evaluator,
        open_run(path, KIND, chosen, resume) as folder,
        show_progress(progress) as update,
    ):
        evolve_in(folder, chosen, inputs, evaluator, update)
        if report:
            update(1, "writing the report")
            write_pages(path, chosen, inputs, evaluator)
    return FootballRun(**vars(load_run(path)), modules=inputs.template.modules)


def _mention_unused_functions(inputs: Inputs) -> None:
    """A decorator alone adds nothing, which in a notebook is easy to believe."""
    used = Extension(tuple(inputs.code))
    marks = filter(None, map(addition_of, list(vars(sys.modules["__main__"]).values())))
    if names := sorted({it.name for it in marks if it.name not in used.additions(it.kind)}):
        print(
            f"This run uses only what is in modules=[...], so not {', '.join(names)}.",
            file=sys.stderr,
        )
