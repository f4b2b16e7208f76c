"""The sections of a report on football runs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from evoleven.ga.football.evolve.fitness import AREA_WEIGHT, DOUBLED_GOALS, HALF_WEIGHT
from evoleven.ga.football.report.champion import (
    champion_section,
    progress_section,
    yardstick_section,
)
from evoleven.ga.football.report.tables import cells_section, rule_sections
from evoleven.ga.football.report.unseen import unseen_games, with_unseen_logbook
from evoleven.ga.report.figures import COLOURS, MAX_CURVES, add_legend, curves, literal, new_figure
from evoleven.ga.report.groups import Group
from evoleven.ga.report.page import Section
from evoleven.ga.report.sections import curve_note, fitness_section, interval_text
from evoleven.ga.runs import Run

COMPONENTS = {
    "fitness": "Fitness",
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
FITNESS_IN_WORDS = {
    "goals": (
        "The default fitness of a game is the team's goals less the opponent's, with its first "
        f"{DOUBLED_GOALS} goals counted twice. It gains {HALF_WEIGHT} for each percent of the game "
        f"that the ball spends in the rival half, and {AREA_WEIGHT} for each in the rival penalty "
        "area. It loses the same for the team's own half and area."
    ),
    "reward": "The fitness of an episode is the scenario's reward.",
    "paper": (
        "The paper's fitness of a game is the percentage of it that the ball spends in the "
        "rival penalty area, plus a tenth of that in the rival half, plus a hundredth of the "
        "players' distance to the ball. A team that has scored adds 100 for a draw and 100 more "
        "for each goal ahead, or 99 divided by the goals behind."
    ),
}


def football_sections(
    groups: Sequence[Group], page: Path, replay_follows: bool = False
) -> list[Section]:
    runs = [run for group in groups for run in group.runs]
    sections = [champion_section(runs[0], page, replay_follows)] if len(runs) == 1 else []
    if not any(run.logbook for run in runs):
        return sections
    if any(run.settings.get("scenario") for run in runs):  # where nobody wins, or need use a table
        sections.append(fitness_section(groups, _fitness_text(runs)))
        return sections + ([_luck(groups)] if any(run.result for run in runs) else [])
    if len(runs) == 1 and runs[0].result:
        sections += [yardstick_section(runs[0]), *rule_sections(runs[0])]
    spread = "The share of genes in which two members differ, on average."
    if any(run.settings.get("genes", "table") != "table" for run in runs):
        spread += " For real genes, it is their standard deviation as a share of their range."
    *progress, components = _unseen_sections(groups, runs)
    sections += [
        *progress,
        fitness_section(groups, _fitness_text(runs)),
        components,
        _effort(groups),
        Section("diversity", "Diversity", spread + curve_note(groups), curves(groups, DIVERSITY)),
        cells_section(runs),
    ]
    return sections + ([_luck(groups)] if any(run.result for run in runs) else [])


def _fitness_text(runs: Sequence[Run]) -> str:
    words = [FITNESS_IN_WORDS[name] for name in sorted({run.settings["fitness"] for run in runs})]
    if any(run.settings["modules"] for run in runs):
        words.append("A module's own fitness function, if it has one, is used instead.")
    luck = "Members survive because their games went well, by luck too, so these curves flatter."
    return " ".join([*words, luck])


def _unseen_sections(groups: Sequence[Group], runs: Sequence[Run]) -> list[Section]:
    drawn = [run for group in groups[:MAX_CURVES] for run in group.runs]
    games = {run.path: unseen_games(run) for run in drawn}
    unseen = [
        replace(group, runs=[with_unseen_logbook(run, games[run.path]) for run in group.runs])
        for group in groups[:MAX_CURVES]
    ]
    text = (
        "Fitness, and the five statistics that the paper's fitness is made of. These are means "
        "over new children's first games, which selection had not yet seen." + curve_note(groups)
    )
    if lost := sum(each is None for each in games.values()):
        text += f" matches.csv is missing or edited in {lost} of {len(drawn)} runs, left out here."
    figure = curves(unseen, COMPONENTS) if lost < len(drawn) else None
    sections = [Section("components", "Components", text, figure)]
    if len(runs) == 1 and (own := games[runs[0].path]):
        sections.insert(0, progress_section(runs[0], own))
    return sections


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
    table = [["Group", "Fitness in training", "On fresh seeds", "Fresh games won (%)"]]
    for index, group in enumerate(groups):
        results = [run.result for run in group.runs if run.result]
        names = ("training_fitness", "fresh_fitness", "win_rate")
        training, fresh, wins = ([result[name] for result in results] for name in names)
        if results:
            won = interval_text([100 * share for share in wins], digits=0)
            table.append([group.label, interval_text(training), interval_text(fresh), won])
            few = len(groups) <= MAX_CURVES
            style: Any = {"color": COLOURS[index * few], "label": literal(group.label) * few}
            plot.scatter(training, fresh, 22, alpha=0.75, linewidths=0, **style)
    plot.axline((plot.get_xlim()[0],) * 2, slope=1, color="#777777", linestyle="--", linewidth=1)
    plot.set(xlabel="Champion's fitness in training", ylabel="Fitness on fresh seeds")
    add_legend(figure, plot)
    text = "A champion's mean fitness in the games that selected it, and in games that did not."
    if len(table) == 2 and len(groups[0].runs) == 1:
        return Section("luck", "Training and fresh seeds", text, table=[row[1:3] for row in table])
    text += " Below the dashed line, selection was flattered by luck."
    return Section("luck", "Training and fresh seeds", text, figure, table)
