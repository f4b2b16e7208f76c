"""A team's tables as one list of genes, and the mutations that know a table's shape."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.mind.table import ACTION_NAMES, FEATURES, Action
from evoleven.agent.team.team import Team
from evoleven.ga.football.evolve.members import ScoredGame

Genes = list[int]
Visits = NDArray[np.float64]

KICKS = (Action.SHOOT, Action.PASS_CLOSEST, Action.PASS_FARTHEST, Action.KICK_OUT, Action.DRIVE)
KICKABLE_AXIS = 1 + [feature.name for feature in FEATURES].index("kickable")

ON_BALL_SHARE = 0.4  # of rules; a player seldom has the ball, but those choices decide games
MAX_BREADTH = 0.7  # a rule's breadth is the chance that it holds for every value of a feature
ANY_ACTION = 0.05  # the chance that a rule may name an action that cannot apply


class TableGenome:
    """The teams that differ from `template` in their tables alone."""

    def __init__(self, template: Team) -> None:
        self.template = template
        self.shape = (len(template.tables), *(len(each.values) for each in template.features))
        self._places = np.indices(self.shape).reshape(len(self.shape), -1).T
        self._on_ball = self._places[:, KICKABLE_AXIS] == 1
        # For each gene, a number for its role and for each of its features' values.
        self.kinds = (
            2 * (self._places + np.cumsum(self.shape) - self.shape) + self._on_ball[:, None]
        )
        self._actions = range(len(template.actions))
        own = list(self._actions[len(ACTION_NAMES) :])
        self._useful = [
            [int(action) for action in Action if (action in KICKS) == on_ball] + own
            for on_ball in (False, True)
        ]
        self.applies = np.array([np.isin(self._actions, self._useful[it]) for it in (0, 1)])[
            self._on_ball.astype(int)
        ]

    def __len__(self) -> int:
        return len(self._places)

    def team(self, genes: Sequence[int], name: str = "evolved") -> Team:
        cells = self.template.cells
        tables = tuple(tuple(genes[first : first + cells]) for first in range(0, len(self), cells))
        return replace(self.template, name=name, tables=tables)

    def visits(self, games: Sequence[ScoredGame]) -> Visits:
        """How often each gene is consulted in an average game."""
        by_role = np.mean([game.result.visits for game in games], axis=0)
        return by_role.sum(axis=0) if self.shape[0] == 1 else by_role.ravel()

    def random_genes(self) -> Genes:
        return random.choices(self._actions, k=len(self))

    def random_rules(self) -> Genes:
        """A random table of broad rules: what to do depends on `kickable` and one more feature."""
        genes = np.empty(len(self), int)
        axes = [axis for axis in range(1, len(self.shape)) if axis != KICKABLE_AXIS]
        for on_ball, useful in enumerate(self._useful):
            [axis] = random.choices(axes, [self.shape[axis] - 1 for axis in axes])
            actions = np.array(random.choices(useful, k=self.shape[axis]))
            cells = self._on_ball == on_ball
            genes[cells] = actions[self._places[cells, axis]]
        return genes.tolist()

    def mutate_genes(self, genes: Genes, rate: float) -> None:
        """The paper's mutation: each gene becomes a different action with probability `rate`."""
        count = len(self._actions)
        for index, action in enumerate(genes):
            if random.random() < rate:
                genes[index] = (action + random.randrange(1, count)) % count

    def importance(self, visits: Visits) -> NDArray[np.float64]:
        """How much each gene is likely to matter, as shares of 1."""
        weights = np.sqrt(visits) + 0.01
        for cells, share in (self._on_ball, ON_BALL_SHARE), (~self._on_ball, 1 - ON_BALL_SHARE):
            weights[cells] *= share / weights[cells].sum()
        return weights

    def rule_odds(self, visits: Visits) -> list[float]:
        """Cumulative weights of the cells from which a rule starts."""
        return list(accumulate(self.importance(visits).tolist()))

    def mutate_rule(self, genes: Genes, rate: float, odds: Sequence[float]) -> None:
        """With probability `rate`, give a new action to a cell and to cells that resemble it."""
        if random.random() >= rate:
            return
        [cell] = random.choices(range(len(self)), cum_weights=odds)
        useful = self._useful[int(self._on_ball[cell])]
        choices = self._actions if random.random() < ANY_ACTION else useful
        action = random.choice([each for each in choices if each != genes[cell]])
        axes, breadth = range(len(self.shape)), random.uniform(0, MAX_BREADTH)
        kept = [axis for axis in axes if axis == KICKABLE_AXIS or random.random() > breadth]
        alike = (self._places[:, kept] == self._places[cell, kept]).all(axis=1)
        for index in np.flatnonzero(alike):
            genes[index] = action


def genes_of(team: Team) -> Genes:
    return [int(action) for table in team.tables for action in table]


def diversity(population: Sequence[Genes], visits: Visits) -> tuple[float, float]:
    """The percentage of genes in which two members differ: of all, and of those in use."""
    genes, size = np.array(population), len(population)
    if size < 2:
        return 0.0, 0.0
    counts = np.array([(genes == action).sum(axis=0) for action in range(genes.max() + 1)])
    differing = 100 * (1 - (counts * (counts - 1)).sum(axis=0) / (size * (size - 1)))
    used = in_use(visits)
    return float(differing.mean()), float(differing[used].mean()) if used.any() else 0.0


def in_use(visits: Visits) -> NDArray[np.bool_]:
    """The cells that are consulted at least once in an average game."""
    return visits >= 1
