"""The sections of a report on football runs."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from evoleven.agent.mind.table import ACTION_NAMES, Feature, situations
from evoleven.agent.rules.pitch import ROLES
from evoleven.ga.football.evolve.summary import records_table, verdicts
from evoleven.ga.report.figures import COLOURS, MAX_CURVES, add_legend, curves, literal, new_figure
from evoleven.ga.report.groups import Group
from evoleven.ga.report.page import Section
from evoleven.ga.report.sections import curve_note, fitness_section, interval_text
from evoleven.ga.runs import Run

COMPONENTS = {
    "goals_for": "Goals scored",
    "goals_against": "Goals received",
    "ball_distance": "Distance to the ball (m)",
    "in_rival_half": "Ball in rival half (%)",
    "in_rival_area": "Ball in rival area (%)",
}
DIVERSITY = {
    "diversity": "Genes that differ (%)",
    "diversity_in_use": "Used genes that differ (%)",
}
ROW_FEATURES = 3  # the rest run across the picture of the cells
MAX_LABELLED_COLUMNS = 24


def football_sections(
    groups: Sequence[Group], page: Path, replay_follows: bool = False
) -> list[Section]:
    runs = [run for group in groups for run in group.runs]
    sections = [_champion(runs[0], page, replay_follows)] if len(runs) == 1 else []
    if not any(run.logbook for run in runs):
        return sections
    note = curve_note(groups)
    parts = "The five statistics of the paper's fitness, as means over the population's games."
    spread = "The share of genes in which two members differ, on average."
    if any(run.settings.get("genes") == "tactics" for run in runs):
        spread += " For tactics, it is their standard deviation as a share of their range."
    sections += [
        fitness_section(groups),
        Section("components", "Components", parts + note, curves(groups, COMPONENTS)),
        _effort(groups),
        Section("diversity", "Diversity", spread + note, curves(groups, DIVERSITY)),
        _cells(runs),
    ]
    return sections + ([_luck(groups)] if any(run.result for run in runs) else [])


def _champion(run: Run, page: Path, replay_follows: bool) -> Section:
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


def _effort(groups: Sequence[Group]) -> Section:
    columns = {"win_rate": "Training games won (%)"}
    if any(run.settings["league"] for group in groups for run in group.runs):
        columns["opponents"] = "Opponents in the pool"
    text = "Each generation's new games, against the number of matches played so far."
    figure = curves(groups, columns, x="matches")
    return Section("wins", "Wins", text + curve_note(groups), figure)


def _luck(groups: Sequence[Group]) -> Section:
    """Selection favours lucky games, so the training score flatters. This shows by how much."""
    figure, [plot] = new_figure(height=3.4)
    table = [["Group", "In training", "On fresh seeds", "Share of fresh games won"]]
    for index, group in enumerate(groups):
        results = [run.result for run in group.runs if run.result]
        names = ("training_fitness", "fresh_fitness", "win_rate")
        training, fresh, wins = ([result[name] for result in results] for name in names)
        if results:
            table.append([group.label, *map(interval_text, (training, fresh, wins))])
            few = len(groups) <= MAX_CURVES
            style: Any = {"color": COLOURS[index * few], "label": literal(group.label) * few}
            plot.scatter(training, fresh, 22, alpha=0.75, linewidths=0, **style)
    plot.axline((plot.get_xlim()[0],) * 2, slope=1, color="#777777", linestyle="--", linewidth=1)
    plot.set(xlabel="Champion's fitness in training", ylabel="Fitness on fresh seeds")
    add_legend(figure, plot)
    text = "A champion's mean fitness in the games that selected it, and in games that did not."
    if len(table) == 2 and len(groups[0].runs) == 1:
        return Section("luck", "Training and fresh seeds", text, table=[row[1:] for row in table])
    text += " Below the dashed line, selection was flattered by luck."
    return Section("luck", "Training and fresh seeds", text, figure, table)


def _cells(runs: Sequence[Run]) -> Section:
    """Visits to each cell, over the runs that have the most common set of features."""
    states = [(run, run.checkpoint.state) for run in runs if run.checkpoint.state]
    layouts = [state["inputs"]["template"]["features"] for _, state in states]
    layout = max(layouts, key=layouts.count)
    features = [Feature(name, tuple(values)) for name, values in layout.items()]
    cells = len(situations(features))
    chosen = [pair for pair, own in zip(states, layouts, strict=True) if own == layout]
    by_run = [np.reshape((run.result or state)["visits"], (-1, cells)) for run, state in chosen]
    visits = np.mean([by_role.sum(axis=0) for by_role in by_run], axis=0)
    text = f"How often a game consults each cell. {(visits >= 1).sum()} of {cells} cells are "
    text += "consulted at least once in an average game; grey cells never are."
    actions: list[str] = []
    if len(runs) == 1 and (result := runs[0].result) and len(by_run[0]) < len(ROLES):
        names = [*ACTION_NAMES, *chosen[0][1]["inputs"]["template"].get("extra_actions", ())]
        actions = [names[action] for action in result["actions"]]
        text += " The words are the champion's actions."
    elif len(runs) > 1:
        text += f" Mean of {len(chosen)} runs."
    return Section("cells", "Cells", text, _cell_picture(features, visits, actions))


def _cell_picture(features: list[Feature], visits: Any, actions: list[str]) -> Figure:
    rows, columns = situations(features[:ROW_FEATURES]), situations(features[ROW_FEATURES:])
    grid = np.ma.masked_equal(visits.reshape(len(rows), len(columns)), 0)
    figure, [plot] = new_figure(height=4.6)
    plot.grid(False)
    plot.set_facecolor("#f0f0f0")
    scale = LogNorm(0.1, max(10, visits.max()), clip=True)
    edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    labelled = len(columns) <= MAX_LABELLED_COLUMNS
    mesh = plot.pcolormesh(*edges, grid, cmap="Blues", norm=scale, ec="white", lw=0.5 * labelled)
    figure.colorbar(mesh, pad=0.01, aspect=35).set_label("Visits a game", fontsize=9.5)
    plot.invert_yaxis()
    plot.set_yticks(range(len(rows)), [", ".join(row.values()) for row in rows], fontsize=8)
    labels = ["\n".join(column.values()) for column in columns] if labelled else []
    plot.set_xticks(range(len(labels)), labels, fontsize=min(7.5, 84 / len(columns)))
    plot.set_ylabel(", ".join(rows[0]), fontsize=9.5)
    plot.set_xlabel(", ".join(columns[0]), fontsize=9.5)
    plot.tick_params(length=0)
    plot.spines[:].set_visible(False)
    for cell, action in enumerate(actions if labelled else ()):
        if visits[cell] >= 1:
            row, column = divmod(cell, len(columns))
            colour = "white" if scale(visits[cell]) > 0.6 else "black"
            words = "\n".join(action.rsplit("_", 1)).replace("_", " ")
            size = min(6.5, 78 / len(columns))
            style: Any = {"ha": "center", "va": "center", "in_layout": False}
            plot.text(column, row, words, color=colour, fontsize=size, **style)
    return figure
