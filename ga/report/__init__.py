"""Reports on runs: groups and tests, figures, and the page that holds them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from evoleven.ga.report.groups import Group, group_runs, plain_basis
from evoleven.ga.report.page import Section, write_page
from evoleven.ga.report.sections import logbook_sections, score_sections, settings_section
from evoleven.ga.runs import Basis, Run


def write_report(
    runs: Sequence[Run],
    page: Path,
    game_sections: Callable[[Sequence[Group]], list[Section]] = logbook_sections,
    figures: Path | None = None,
    figure_format: str = "svg",
    basis: Callable[[Run], Basis] = plain_basis,
) -> None:
    groups = group_runs(runs, basis)
    title = f"Run {runs[0].path.resolve().name}" if len(runs) == 1 else f"{len(runs)} runs"
    sections = [*score_sections(groups), *game_sections(groups), settings_section(groups)]
    write_page(page, title, sections, figures, figure_format)
