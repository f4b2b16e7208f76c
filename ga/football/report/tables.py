"""The sections on teams' tables: a champion's rules, and which cells are used."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evoleven.agent.mind.table import ACTION_NAMES, Feature, situations
from evoleven.arena.words import action_in_words, condition_in_words
from evoleven.ga.football.explain.rules import Rule, table_rules
from evoleven.ga.football.explain.text import conditions_in_words, percent_text
from evoleven.ga.football.report.rule_picture import rule_picture
from evoleven.ga.report.figures import COLOURS, new_figure
from evoleven.ga.report.page import Section
from evoleven.ga.runs import Run

DRAWN_RULES = 6  # with the ball, and as many without it
LISTED_RULES = 16  # the drawn ones included
LISTED_CELLS = 5

_KEY = (
    "Each picture shows a rule in its most common situation. The ringed player attacks to the "
    "right, and rivals are blue. The rule does not apply where the pitch is dark. A white arrow is "
    "a kick, and a yellow one a run."
)


def _template(run: Run) -> dict[str, Any]:
    return run.checkpoint.state["inputs"]["template"]


def _features(run: Run) -> tuple[Feature, ...]:
    return tuple(Feature(name, tuple(it)) for name, it in _template(run)["features"].items())


def rule_sections(run: Run) -> list[Section]:
    """Of a finished run. Its team is not loaded, since that would run the user's modules."""
    template, features, result = _template(run), _features(run), run.result or {}
    cells = situations(features)
    tables, visits = (np.reshape(result[name], (-1, len(cells))) for name in ("actions", "visits"))
    actions = [*ACTION_NAMES, *template.get("extra_actions", ())]
    rules = table_rules(features, actions, tables, visits)

    def picture(rule: Rule) -> str:
        usual = max(rule.cells, key=lambda cell: visits[:, cell].sum())
        return rule_picture(rule, cells[usual], template["settings"]["middle_width"])

    sections = []
    for with_ball, words in (True, "with"), (False, "without"):
        own = [rule for rule in rules if rule.with_ball == with_ball]
        total = sum(rule.share for rule in own)
        rows = [
            [percent_text(100 * rule.share / total), _in_words(rule)] for rule in own[:LISTED_RULES]
        ]
        drawn = zip(map(": ".join, rows), map(picture, own[:DRAWN_RULES]), strict=False)
        text = f"The champion's table as rules, by their share of its choices {words} the ball. "
        text += _KEY if with_ball else ""
        if len(own) > LISTED_RULES:
            text += f" {len(own) - LISTED_RULES} rarer rules are left out: see evoleven explain."
        rest = [["Share", "Rarer rules"], *rows[DRAWN_RULES:]] if rows[DRAWN_RULES:] else []
        if own:
            name, title = f"{words}-ball", f"What it does {words} the ball"
            sections.append(Section(name, title, text, table=rest, pictures=list(drawn)))
    return sections


def _in_words(rule: Rule) -> str:
    return f"{action_in_words(rule.action)}, {conditions_in_words(rule)}."


def cells_section(runs: Sequence[Run]) -> Section:
    """Visits to each cell, over the runs that have the most common set of features."""
    layouts = [(run, _features(run)) for run in runs if run.checkpoint.state]
    every = [layout for _, layout in layouts]
    features = max(every, key=every.count)
    cells = situations(features)
    by_run = [
        (run.result or run.checkpoint.state)["visits"] for run, it in layouts if it == features
    ]
    visits = np.mean([np.reshape(it, (-1, len(cells))).sum(axis=0) for it in by_run], axis=0)
    order = np.argsort(-visits, stable=True)[: np.count_nonzero(visits)]

    figure, [plot] = new_figure(height=2.6)
    has_ball = np.array([cells[cell]["kickable"] == "yes" for cell in order], bool)
    for colour, chosen, words in (COLOURS[0], ~has_ball, "Without"), (COLOURS[1], has_ball, "With"):
        ranks = np.flatnonzero(chosen) + 1
        plot.scatter(ranks, visits[order][chosen], 14, colour, label=f"{words} the ball")
    plot.set(xlabel="Cells, the most used first", ylabel="Visits a game", yscale="symlog")
    plot.set_ylim(bottom=0)
    plot.legend(frameon=False, fontsize=9)

    text = (
        "A cell is one situation, for which the table holds one action. "
        f"{(visits >= 1).sum()} of {len(cells)} cells are consulted at least once in an average "
        "game, and evolution can learn little about the others."
    )
    text += f" Mean of {len(by_run)} runs." if len(runs) > 1 else ""
    rows = [[f"{visits[cell]:,.0f}", _situation(cells[cell])] for cell in order[:LISTED_CELLS]]
    return Section("cells", "Cells", text, figure, [["Visits", "The most used cells"], *rows])


def _situation(cell: dict[str, str]) -> str:
    with_ball = cell["kickable"] == "yes"
    return ", ".join(condition_in_words(name, [value], with_ball) for name, value in cell.items())
