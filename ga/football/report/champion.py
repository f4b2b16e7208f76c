"""The sections on one run's champion: its record, how good that is, and how it got there."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evoleven.agent.team.builtin import BUILTIN_TEAMS
from evoleven.base.intervals import Band, mean_band
from evoleven.ga.football.evolve.summary import records_table, verdicts
from evoleven.ga.football.evolve.yardsticks import yardstick_records
from evoleven.ga.football.report.unseen import COLUMNS, UnseenGames, in_stretches
from evoleven.ga.report.figures import COLOURS, add_legend, draw_band, label_text, new_figure
from evoleven.ga.report.groups import Floats
from evoleven.ga.report.page import Section
from evoleven.ga.runs import Run

MOST_OPPONENTS = 6  # to draw

Record = dict[str, Any]


def champion_section(run: Run, page: Path, replay_follows: bool) -> Section:
    files = {"Watch a game": "replay.html", "Team file": "best.json", "Logbook": "logbook.csv"}
    links = [
        (words, quote(os.fsencode(Path(os.path.relpath(run.path / name, page.parent)).as_posix())))
        for words, name in files.items()
        if (run.path / name).exists() or replay_follows
    ]
    if run.result is None:
        text = "The run has not finished, so its champion has not been tested."
        return Section("champion", "Champion", text, links=links)
    table = records_table(run.result)
    return Section("champion", "Champion", " ".join(verdicts(run)), table=table, links=links)


def yardstick_section(run: Run) -> Section:
    records = yardstick_records(run)
    text = _standing(records)
    if len(records) < len(BUILTIN_TEAMS):
        text += " To meet the other built-in teams, resume this run without --no-report."
    if not records:
        return Section("yardsticks", "How good it is", text)
    text += " The built-in teams run from the strongest down. Lines are 95% intervals."
    table = records_table({"records": records[::-1]})
    return Section("yardsticks", "How good it is", text, _yardstick_figure(records), table)


def _verdict(record: Record) -> int:
    low, high = record["goal_difference_interval"] or (0, 0)
    return (low > 0) - (high < 0)


def _standing(records: Sequence[Record]) -> str:
    sentences = []
    for verdict, words in (
        (1, "beats"),
        (0, "is not clearly better or worse than"),
        (-1, "loses to"),
    ):
        if names := [it["opponent"] for it in records if _verdict(it) == verdict]:
            listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
            sentences.append(f"It {words} {listed}.")
    return " ".join(sentences)


def _margins(record: Record) -> list[list[float]]:
    mean = record["goal_difference"]
    return [[abs(end - mean)] for end in record["goal_difference_interval"] or (mean, mean)]


def _yardstick_figure(records: Sequence[Record]) -> Figure:
    figure, [plot] = new_figure(height=0.8 + 0.35 * len(records))
    for record in records:
        colour = (COLOURS[-1], COLOURS[2], COLOURS[1])[_verdict(record)]
        lead, margins = record["goal_difference"], _margins(record)
        plot.barh(record["opponent"], lead, 0.6, xerr=margins, color=colour)
    plot.axvline(0, color="black", linewidth=1)
    plot.set(xlabel="Its lead, in goals a game")
    return figure


def progress_section(run: Run, games: UnseenGames) -> Section:
    opponents = np.unique(games.first[:, COLUMNS.index("opponent")]).astype(int)[:MOST_OPPONENTS]
    tests = run.result["records"] if run.result else []
    names = [it["opponent"] for it in tests] or run.settings["opponents"]
    figure, axes = new_figure(len(opponents), min(2, len(opponents)), 2.8)
    for plot, opponent in zip(axes, opponents, strict=True):
        for index, label in enumerate(("New children", "Leaders, playing again")):
            theirs = games[index][:, COLUMNS.index("opponent")] == opponent
            _draw_leads(plot, games[index][theirs], label, index)
        if tests:
            test, end = tests[opponent], len(run.logbook) - 1
            plot.errorbar(end, test["goal_difference"], _margins(test), color="black")
            plot.plot(end, test["goal_difference"], "kD", label="The champion's test")
        name = names[opponent] if opponent < len(names) else f"league-{opponent + 1}"
        plot.set_title(label_text(f"Against {name}"), fontsize=10)
        plot.set(xlabel="Generation", ylabel="Goal difference a game")
    add_legend(figure, axes[0])
    text = (
        "Only games that selection had not yet seen, so luck flatters nothing here. Many children "
        "are worse than their parents, so their curve can stay under the leaders'. Bands are 95% "
        "intervals."
    )
    return Section("progress", "Progress", text, figure)


def _draw_leads(plot: Axes, games: Floats, label: str, index: int) -> None:
    if stretches := in_stretches(games):
        bands = [mean_band(it["goals_for"] - it["goals_against"], step=1) for it in stretches]
        generations = np.array([it["generation"].mean() for it in stretches])
        draw_band(plot, generations, Band(*np.transpose(bands)), label, index)
