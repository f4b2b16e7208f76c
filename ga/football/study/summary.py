"""What a finished study found: which settings matter, and whether the paper's claims held."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from evoleven.base.files import write_atomically
from evoleven.base.intervals import mean_band
from evoleven.base.outputs import table_as_text
from evoleven.ga.football.report.sections import football_sections
from evoleven.ga.football.study.grid import StudyRun, StudySettings
from evoleven.ga.journals import csv_text
from evoleven.ga.report.factors import main_effects
from evoleven.ga.report.figures import COLOURS, label_text, new_figure
from evoleven.ga.report.groups import Group, describe_value, group_runs
from evoleven.ga.report.page import Section, write_page
from evoleven.ga.report.sections import interval_text, p_text, settings_section
from evoleven.ga.runs import Run, load_run

SIGNIFICANCE = 0.05
FEW_GENERATIONS = 20
# Champions that differ in one of these were tested differently, so their scores do not compare.
PART_OF_THE_TEST = {"opponents", "scenario", "league", "server", "half_time"}
RUN_COLUMNS = ("score", "win_rate", "training_fitness", "fresh_fitness", "matches")

Summary = dict[str, Any]


def summarise(path: Path, study: StudySettings, trials: Sequence[StudyRun]) -> Summary:
    """Write runs.csv, report.html and figures/, and give the findings as plain data."""
    runs = [load_run(path / trial.name) for trial in trials]
    scores = np.empty((*map(len, study.grid.values()), study.runs))
    rows = []
    for trial, run in zip(trials, runs, strict=True):
        assert run.result is not None
        scores[(*trial.levels, trial.repeat)] = run.result["score"]
        cell = [describe_value(run.settings[name]) for name in study.grid]
        rows.append([trial.name, *cell, *(run.result[name] for name in RUN_COLUMNS)])
    header = ["run", *study.grid, "goal_difference", *RUN_COLUMNS[1:]]
    write_atomically(path / "runs.csv", csv_text([header, *sorted(rows)]))
    groups = group_runs(runs)
    is_paper = all(run.settings["preset"] == "paper" for run in runs)
    summary = {
        "runs": len(runs),
        "goal_difference": float(scores.mean()),
        "effects": _effects(study, scores),
        "claims": _claims(groups) if is_paper and len(runs) > 1 else [],
    }
    _write_report(path, summary, groups)
    return summary


def _effects(study: StudySettings, scores: Any) -> list[Summary]:
    effects = [
        {
            "setting": name,
            "matters": None if name in PART_OF_THE_TEST else effect.p < SIGNIFICANCE,
            "p": None if name in PART_OF_THE_TEST else effect.p,
            "variance_share": effect.share,
            "levels": [
                {"value": value, "mean": mean, "interval": None if np.isnan(low) else [low, high]}
                for value, mean, low, high in zip(values, *effect.levels, strict=True)
            ],
        }
        for (name, values), effect in zip(study.grid.items(), main_effects(scores), strict=True)
    ]
    return sorted(effects, key=lambda effect: -effect["variance_share"])


def _longest(groups: Sequence[Group]) -> list[Group]:
    """A longer run contains the shorter ones, which are therefore no further evidence."""
    longest = max(group.runs[0].settings["generations"] for group in groups)
    return [group for group in groups if group.runs[0].settings["generations"] == longest]


def _claims(groups: Sequence[Group]) -> list[Summary]:
    cells = [group.runs for group in _longest(groups)]
    runs = [run for cell in cells for run in cell]
    first, early, late = np.stack([_phases(run) for run in runs], axis=-1)
    scored, received, area = late - first
    lead, early_lead = first[0] - first[1], early[0] - early[1]

    def claim(words: str, measure: str, values: Any, sign: int) -> Summary:
        band = mean_band(sign * np.array(values))
        held = True if band.low > 0 else False if band.high < 0 else None
        return {"claim": words, "held": held, "evidence": f"{measure}: {interval_text(values)}"}

    few = min(FEW_GENERATIONS, len(runs[0].logbook) - 1)
    quickly = f"change in goal difference by generation {few}"
    winning = sum(np.mean(_scores(cell)) > 0 for cell in cells)
    return [
        claim("Random tables play badly", "goal difference at the start", lead, -1),
        claim("They improve within a few generations", quickly, early_lead - lead, 1),
        claim("Goals scored rise", "change a game", scored, 1),
        claim("Goals received fall", "change a game", received, -1),
        claim("The ball is longer in the rival area", "change in points", area, 1),
        claim("The champion beats the opponent", "goal difference, fresh seeds", _scores(runs), 1),
        {
            "claim": "That holds across the grid",
            "held": bool(winning == len(cells)),
            "evidence": f"the mean champion is ahead in {winning} of {len(cells)} cells",
        },
    ]


def _phases(run: Run) -> list[Any]:
    """Mean goals for, goals against and time in the area: at first, early on, and at the end.

    They come from the children's games. The logbook's means would rise by luck alone, since the
    population keeps its luckiest members.
    """
    names = ("generation", "goals_for", "goals_against", "in_rival_area")
    counted = (game for game in run.journal("matches") if not game["failure"])
    games = np.array([[game[name] for name in names] for game in counted], float)
    generation, last = games[:, 0], games[-1, 0]
    early = min(FEW_GENERATIONS, last)
    spans = (0, 0), (early / 2, early), (0.9 * last, last)
    return [games[(start <= generation) & (generation <= end), 1:].mean(0) for start, end in spans]


def _curve_groups(groups: Sequence[Group], summary: Summary) -> list[Group]:
    """The longest runs, pooled by the setting that matters most."""
    names = [it["setting"] for it in summary["effects"] if it["setting"] != "generations"]
    pooled: dict[str, list[Run]] = {}
    for group in _longest(groups):
        own = group.runs[0].settings
        label = f"{names[0]} = {describe_value(own[names[0]])}" if names else group.label
        pooled.setdefault(label, []).extend(group.runs)
    return [Group(label, runs) for label, runs in pooled.items()]


def _scores(runs: Sequence[Run]) -> list[float]:
    return [run.result["score"] for run in runs if run.result]


def effects_table(summary: Summary) -> list[list[str]]:
    rows = [["Setting", "Matters", "Variance explained", "p", "Best value"]]
    for effect in summary["effects"]:
        best = describe_value(max(effect["levels"], key=lambda level: level["mean"])["value"])
        verdict = "yes" if effect["matters"] else "not shown"
        share = f"{effect['variance_share']:.0%}"
        if effect["p"] is None:
            rows.append([effect["setting"], "changes the test itself", share, "", ""])
        else:
            rows.append([effect["setting"], verdict, share, p_text(effect["p"]), best])
    return rows


def claims_table(summary: Summary) -> list[list[str]]:
    verdicts = {True: "yes", False: "no", None: "inconclusive"}
    rows = [[it["claim"], verdicts[it["held"]], it["evidence"]] for it in summary["claims"]]
    return [["The paper's claim", "Held", "Evidence (95% interval)"], *rows] if rows else []


def _write_report(path: Path, summary: Summary, groups: Sequence[Group]) -> None:
    sections = []
    if summary["effects"]:
        text = (
            "The champions' goal difference on fresh seeds at each value, averaged over the other "
            "settings, with 95% intervals. p is from a permutation test, with Holm's correction."
        )
        figure, table = _effects_figure(summary["effects"]), effects_table(summary)
        sections.append(Section("effects", "Which settings matter", text, figure, table))
    if summary["claims"]:
        sections.append(Section("claims", "The paper's claims", table=claims_table(summary)))
    ranked = sorted(groups, key=lambda group: -np.mean(_scores(group.runs)))
    cells = [[group.label, interval_text(_scores(group.runs))] for group in ranked]
    text = "Every cell, best first. The curves below pool the longest runs by their main setting."
    table = [["Cell", "Goal difference on fresh seeds (95% interval)"], *cells]
    sections.append(Section("grid", "The grid", text, table=table))
    sections += [
        *football_sections(_curve_groups(groups, summary), path / "report.html"),
        settings_section(groups),
    ]
    write_page(path / "report.html", f"Study {path.resolve().name}", sections, path / "figures")


def _effects_figure(effects: Sequence[Summary]) -> Figure:
    figure, axes = new_figure(len(effects), min(4, len(effects)), height=2.8)
    for plot, effect in zip(axes, effects, strict=True):
        levels = effect["levels"]
        means = [level["mean"] for level in levels]
        margins = [it["interval"][1] - it["mean"] if it["interval"] else 0 for it in levels]
        plot.errorbar(range(len(levels)), means, margins, fmt="o", color=COLOURS[0], capsize=3)
        labels = [label_text(describe_value(level["value"]), 14) for level in levels]
        plot.set_xticks(range(len(levels)), labels, fontsize=8)
        plot.set(xlabel=effect["setting"], xlim=(-0.5, len(levels) - 0.5))
        if plot is not axes[0]:
            plot.sharey(axes[0])
    axes[0].autoscale(axis="y")
    axes[0].set_ylabel("Goal difference")
    return figure


def study_as_text(summary: Summary) -> str:
    tables = [effects_table(summary) if summary["effects"] else [], claims_table(summary)]
    mean = f"{summary['goal_difference']:+.2f}"
    opening = f"{summary['runs']} runs. Their champions' goal difference on fresh seeds is {mean}."
    closing = f"Report: {Path(summary['folder'], 'report.html')}"
    return "\n\n".join([opening, *map(table_as_text, filter(None, tables)), closing])
