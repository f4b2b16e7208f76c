"""What a team's table does, which of its cells matter, and how it differs from another's."""

from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.extend.extension import load_extension
from evoleven.agent.mind.table import DUTY, FEATURES, situations
from evoleven.agent.team.team import Team
from evoleven.base.errors import EvolevenError
from evoleven.ga.football.explain.games import Bench, Estimate, Scores, Trial
from evoleven.ga.football.explain.rules import KICKABLE, Rule, role_of, table_rules
from evoleven.ga.progress import Update

BASELINE_FACTOR = 3  # every change is compared with the same baseline, so it gets more games


@dataclass(frozen=True)
class CellEffect:
    role: str | None
    cell: int
    situation: dict[str, str]
    action: str
    changed_to: str | None  # None for each of the other actions in turn
    share: float  # percentage of all decisions
    effect: Estimate  # of the change, on the goal difference


@dataclass(frozen=True)
class Comparison:
    name: str
    goal_difference: Estimate  # the other team's, against the same opponent
    head_to_head: Estimate  # the first team's, against the other
    rules: list[Rule]  # where the tables disagree, by the decisions of both teams
    unused_differences: int  # cells that differ, but that neither team reached
    settings: dict[str, tuple[object, object]]  # those that differ, the formation included


@dataclass(frozen=True)
class Explanation:
    """What `explain` returns. `explanation_as_text` puts it in words."""

    name: str
    opponent: str
    goal_difference: Estimate
    cells: int
    unused_cells: int
    rules: list[Rule]  # the most often used first
    effects: list[CellEffect]  # the most harmful change first
    other: Comparison | None


def explain_team(
    team: Team,
    other: Team | None,
    opponent: Team,
    bench: Bench,
    games: int,
    cells: int,
    update: Update,
) -> Explanation:
    """`cells` cells are changed, for `games` games each."""
    usual = BASELINE_FACTOR * games
    if other:
        team, other = widened(team, team, other), widened(other, team, other)
    trials = [Trial("the team as it is", [team], opponent, usual)]
    if other:
        trials.append(Trial("the other team", [other], opponent, usual))
        trials.append(Trial("head to head", [team], other, usual))
    first = len(trials) * BASELINE_FACTOR / (len(trials) * BASELINE_FACTOR + cells)
    baseline, *rest = bench.play(trials, lambda done, text: update(first * done, text))
    visits = _by_table(team, baseline.visits)

    chosen = _cells_to_change(team, other, visits)[:cells]
    trials = [
        Trial(f"changing cell {cell} of table {table}", changed, opponent, games)
        for table, cell in chosen
        for changed in [_changed_teams(team, other, table, cell)]
    ]
    scores = bench.play(trials, lambda done, text: update(first + (1 - first) * done, text))
    words = situations(team.features)
    effects = [
        CellEffect(
            role_of(table, len(team.tables)),
            cell,
            words[cell],
            team.actions[team.tables[table][cell]],
            other.actions[other.tables[table][cell]] if other else None,
            float(100 * visits[table, cell] / visits.sum()),
            score.gain_over(baseline, len(chosen)),
        )
        for (table, cell), score in zip(chosen, scores, strict=True)
    ]
    return Explanation(
        team.name,
        opponent.name,
        baseline.estimate(),
        visits.size,
        int((visits == 0).sum()),
        rules_of(team, visits),
        sorted(effects, key=lambda cell: cell.effect.mean),
        _comparison(team, other, visits, *rest) if other else None,
    )


def rules_of(team: Team, visits: NDArray[np.int64], other: Team | None = None) -> list[Rule]:
    """The team's rules or, given another team of the same shape, the rules for their difference."""
    theirs = np.array(other.tables) if other else None
    return table_rules(team.features, team.actions, np.array(team.tables), visits, theirs)


def _by_table(team: Team, visits: NDArray[np.int64]) -> NDArray[np.int64]:
    return visits if len(team.tables) > 1 else visits.sum(0, keepdims=True)


def _cells_to_change(
    team: Team, other: Team | None, visits: NDArray[np.int64]
) -> list[tuple[int, int]]:
    """The most used cells with the ball and without it, in turn. Scores play no part in this."""
    if other:
        visits = visits * np.not_equal(team.tables, other.tables)
    sizes = [len(feature.values) for feature in team.features]
    kickable = np.unravel_index(np.arange(team.cells), sizes)[KICKABLE]
    queues = [
        np.argsort(-counts, stable=True)[: np.count_nonzero(counts)].tolist()
        for counts in ((visits * kickable).ravel(), (visits * (1 - kickable)).ravel())
    ]
    return [
        divmod(index, team.cells) for index in chain(*zip_longest(*queues)) if index is not None
    ]


def _changed_teams(team: Team, other: Team | None, table: int, cell: int) -> list[Team]:
    actions = [other.tables[table][cell]] if other else range(len(team.actions))
    changed = []
    for action in actions:
        if action != team.tables[table][cell]:
            tables = [list(each) for each in team.tables]
            tables[table][cell] = action
            changed.append(replace(team, tables=tuple(map(tuple, tables))))
    return changed


def widened(team: Team, one: Team, other: Team) -> Team:
    """`team`, playing just as before, with the features, actions and roles of both teams."""
    modules = load_extension((*one.modules, *other.modules)).modules  # refuses a clash of names
    for name in {*one.actions} & {*other.actions} & ({*one.own_actions} ^ {*other.own_actions}):
        raise EvolevenError(f"the two teams mean different actions by {name!r}; rename yours")
    known = dict.fromkeys((*one.features, *other.features))
    features = tuple(sorted(known, key=lambda feature: (feature not in FEATURES, feature != DUTY)))
    actions = tuple(dict.fromkeys((*one.actions, *other.actions)))
    shape = [len(each.values) if each in team.features else 1 for each in features]
    order = np.argsort([features.index(feature) for feature in team.features])
    renumbered = np.array([actions.index(action) for action in team.actions])[np.array(team.tables)]
    cube = renumbered.reshape(-1, *(len(feature.values) for feature in team.features))
    cube = cube.transpose(0, *(order + 1)).reshape(-1, *shape)
    count = max(len(one.tables), len(other.tables))
    tables = np.broadcast_to(cube, (count, *(len(feature.values) for feature in features)))
    return replace(
        team,
        tables=tuple(map(tuple, tables.reshape(count, -1).tolist())),
        features=features,
        actions=actions,
        modules=modules,
    )


def _comparison(
    team: Team, other: Team, visits: NDArray[np.int64], theirs: Scores, head_to_head: Scores
) -> Comparison:
    visits = visits + _by_table(other, theirs.visits)
    ours, others = (dict(it.settings) | dict(it.tactics or {}) for it in (team, other))
    settings: dict[str, tuple[object, object]] = {
        name: (value, others[name])
        for name, value in ours.items()
        if others.get(name, value) != value
    }
    if bool(team.tactics) != bool(other.tactics):
        settings["expert skills"] = (bool(team.tactics), bool(other.tactics))
    if team.formation != other.formation:
        settings["formation"] = (team.formation.name, other.formation.name)
    return Comparison(
        other.name,
        theirs.estimate(),
        head_to_head.estimate(),
        rules_of(team, visits, other),
        int((np.not_equal(team.tables, other.tables) & (visits == 0)).sum()),
        settings,
    )
