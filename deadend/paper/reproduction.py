"""Our findings beside the paper's values: tables, a figure, and a verdict on each claim."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from evoleven.base.files import write_atomically
from evoleven.base.intervals import mean_band
from evoleven.base.outputs import table_as_text
from evoleven.base.paths import unused_path
from evoleven.deadend.game.dogs import FOLLOWERS, UNTRAINED
from evoleven.deadend.game.simulator import PLAYERS
from evoleven.deadend.learn.runs import REPRODUCTION, RunPlace
from evoleven.deadend.paper.claims import CELLS, judge_claims
from evoleven.deadend.paper.experiments import Reproduction, run_experiments
from evoleven.deadend.paper.findings import Findings, Floats, TableCell
from evoleven.ga.champions import EARLIER, RESULT
from evoleven.ga.progress import show_progress
from evoleven.ga.report.figures import COLOURS, add_legend, draw_band, new_figure
from evoleven.ga.report.page import Section, write_page
from evoleven.ga.runs import RunFolder, csv_text

PaperTable = dict[str, tuple[tuple[float, float], ...]]

# P and I against RM, EA and CB, as printed in the paper.
TABLE_I: PaperTable = {
    "rm": ((91.27, 0.728), (24.36, 0.682), (3.82, 0.243)),
    "ea": ((62.55, 0.555), (96.01, 0.661), (51.27, 0.486)),
    "cb": ((93.09, 0.628), (55.09, 0.681), (72.98, 0.425)),
    FOLLOWERS: ((98.54, 0.466), (78.94, 0.763), (71.51, 0.709)),
    UNTRAINED: ((75.58, 0.401), (62.46, 0.498), (17.77, 0.425)),
}
TABLE_II: PaperTable = {
    "rm": ((86.73, 0.758), (36.45, 0.762), (43.09, 0.721)),
    "ea": ((95.64, 0.707), (84.18, 0.701), (20.91, 0.617)),
    "cb": ((97.09, 0.685), (53.64, 0.745), (60.92, 0.610)),
}

FITTED = (
    "The paper leaves many settings open. These were fitted to the Followers and Untrained rows "
    "of Table I, so agreement in those rows confirms nothing: the exit's width, the dogs' starts, "
    "the step limit, dogs passing through each other, the kill test, the axis that EA and "
    "Followers prefer, CB's repulsion and softening, the nets' input range and one-axis output, "
    "the cell size, and the observed reading of interest. Nothing was fitted to a trained row. "
    "The form of CB's field, the net's size and the formulas of T, S and Hn are reconstructions, "
    "so a claim that fails here is not thereby refuted."
)
MEASURES = ("performance", "interest", "survival_interest")
RESULT_FILES = ("table1.csv", "table2.csv", "final.csv", "interest.svg", "report.html", RESULT)
TEXT_COLUMNS = 100
INTERVALS = "Means over runs on fresh games, with 95% intervals. "


def _name(dogs: str) -> str:
    return f"OLT/{dogs.upper()}" if dogs in PLAYERS else dogs.capitalize()


def _printed(table: PaperTable, cell: TableCell) -> tuple[float, float]:
    return table[cell[0]][list(PLAYERS).index(cell[1])]


def _intervals(sample: Sequence[Floats]) -> list[str]:
    """P, I and the survival reading of I."""
    band = mean_band(sample)
    figures = zip(band.mean, band.high - band.mean, (1, 3, 3), strict=True)
    return [
        f"{mean:.{digits}f}" + (f" ± {margin:.{digits}f}" if margin > 0 else "")
        for mean, margin, digits in figures
    ]


def _table(printed: PaperTable, samples: dict[TableCell, list[Floats]]) -> list[list[str]]:
    rows = [["Dogs", "Player", "Paper's P", "P", "Paper's I", "I", "Survival I"]]
    for cell in ((dogs, player) for dogs in printed for player in PLAYERS):
        (paper_p, paper_i), (p, i, survival) = _printed(printed, cell), _intervals(samples[cell])
        names = [_name(cell[0]), cell[1].upper()]
        rows.append([*names, f"{paper_p:.2f}", p, f"{paper_i:.3f}", i, survival])
    return rows


def _final_table(found: Findings) -> list[list[str]]:
    rows = [["Dogs", "Player", "Peak I as first measured", "Final P", "Final I", "Survival I"]]
    for cell in CELLS:
        peak = f"{found.peak(cell)[1]:.3f}"
        rows.append([_name(cell[0]), cell[1].upper(), peak, *_intervals(found.final[cell])])
    return rows


def _figure(found: Findings) -> Figure:
    figure, axes = new_figure(len(CELLS), len(PLAYERS), height=2.3)
    for plot, cell in zip(axes, CELLS, strict=True):
        courses = found.courses[cell]
        games = np.mean([course.games for course in courses], axis=0)
        draw_band(plot, games, mean_band([course.interest for course in courses]), "Ours")
        for label, table, style in ("start", TABLE_I, ":"), ("best", TABLE_II, "--"):
            level = _printed(table, cell)[1]
            plot.axhline(level, color=COLOURS[1], linestyle=style, label=f"The paper's {label}")
        plot.set_title(f"{_name(cell[0])} against {cell[1].upper()}", fontsize=10)
        plot.set(xlabel="Games", ylabel="Interest", ylim=(0.2, 0.85))
        plot.locator_params(axis="x", nbins=3)
    add_legend(figure, axes[0])
    return figure


def _sections(found: Findings) -> list[Section]:
    claims = [["Claim", "Statement", "Verdict", "Evidence"], *map(list, judge_claims(found))]
    rule = "A case counts when the 95% interval of its difference excludes zero. A claim is "
    rule += "inconclusive when its unclear cases could still decide it either way."
    offline = INTERVALS + "OLT/X was trained off-line against X."
    best = INTERVALS + "The teams at the peak of the mean curve, scored again."
    final = INTERVALS + "The peak as first measured is a maximum of noisy scores, so it flatters."
    curves = "Frozen copies of the teams, as the paper's rule goes on. The paper's Figure 3 is "
    curves += "the top row; only its start and best values are printed."
    return [
        Section("table1", "Table I", offline, table=_table(TABLE_I, found.offline)),
        Section("table2", "Table II", best, table=_table(TABLE_II, found.best)),
        Section("final", "After on-line learning", final, table=_final_table(found)),
        Section("interest", "Interest over games", curves, _figure(found)),
        Section("claims", "The paper's claims", rule, table=claims),
        Section("fitted", "What was fitted", FITTED),
    ]


def _plain(
    samples: dict[TableCell, list[Floats]], printed: PaperTable | None
) -> list[dict[str, Any]]:
    rows = []
    for cell, sample in samples.items():
        row: dict[str, Any] = {"dogs": _name(cell[0]), "player": cell[1]}
        bands = np.ma.masked_invalid(np.transpose(mean_band(sample))).tolist()
        for name, (mean, low, high) in zip(MEASURES, bands, strict=True):
            row |= {name: mean, f"{name}_low": low, f"{name}_high": high}
        if printed:
            row["paper_performance"], row["paper_interest"] = _printed(printed, cell)
        rows.append(row)
    return rows


def reproduce(settings: Reproduction, place: RunPlace) -> dict[str, Any]:
    """The tables and verdicts as plain data, and as `text`. A folder also gets them as a page."""
    with (
        place.open_workers(True) as workers,
        place.folder(REPRODUCTION, settings, ["runs"]) as folder,
    ):
        if folder:
            _set_other_results_aside(folder, settings.runs)
            folder.save(None, [])  # which pins the settings that the kept experiments depend on
        store = folder.path / "experiments" if folder else None
        with show_progress(place.progress) as update:
            found = run_experiments(settings, workers, update, store)
        tables = {
            "table1": _plain(found.offline, TABLE_I),
            "table2": _plain(found.best, TABLE_II),
            "final": _plain(found.final, None),
        }
        claims = [claim._asdict() for claim in judge_claims(found)]
        result, sections = {**tables, "claims": claims, "fitted": FITTED}, _sections(found)
        if folder:
            _save_page_and_tables(folder.path, sections, tables)
            folder.finish(result | {"runs": settings.runs})
    return result | {"text": "\n\n".join(_as_text(part) for part in sections if not part.figure)}


def _set_other_results_aside(folder: RunFolder, runs: int) -> None:
    """Tables of another number of runs are neither lost, nor left to pass for the new ones."""
    if folder.finished and (folder.checkpoint.result or {}).get("runs") != runs:
        place = unused_path(folder.path / EARLIER / "tables")
        place.mkdir(parents=True)
        for file in filter(Path.exists, (folder.path / name for name in RESULT_FILES)):
            file.rename(place / file.name)


def _as_text(section: Section) -> str:
    table = [table_as_text(section.table)] if section.table else []
    return "\n".join([section.title, textwrap.fill(section.text, TEXT_COLUMNS), *table])


def _save_page_and_tables(path: Path, sections: list[Section], tables: dict[str, Any]) -> None:
    write_page(path / "report.html", "Dead End: the paper's experiments", sections, figures=path)
    for name, rows in tables.items():
        write_atomically(path / f"{name}.csv", csv_text([rows[0], *(r.values() for r in rows)]))
