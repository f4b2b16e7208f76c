"""A team's tables as one list of genes, and the mutations that know a table's shape."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from agent.table import ACTION_NAMES, FEATURES, Action
from agent.team import Team
from ga.football.members import Game

Genes = list[int]
Visits = NDArray[np.float64]

KICKS = (Action.SHOOT, Action.PASS_CLOSEST, Action.PASS_FARTHEST, Action.KICK_OUT, Action.DRIVE)
KICKABLE_AXIS = 1 + [feature.name for feature in FEATURES].index("kickable")

ON_BALL_SHARE = 0.4  # of rules; a player seldom has the ball, but those choices decide games
IGNORE_FEATURE = 0.35  # the chance that a rule holds for every value of a feature
ANY_ACTION = 0.05  # the chance that a rule may name an action that cannot apply


class Genome:
    """The teams that differ from `template` in their tables alone."""

    def __init__(self, template: Team) -> None:
        self.template = template
        self.shape = (len(template.tables), *(len(each.values) for each in template.features))
        self._places = np.indices(self.shape).reshape(len(self.shape), -1).T
        self._on_ball = self._places[:, KICKABLE_AXIS] == 1
        self._actions = range(len(template.actions))
        own = list(self._actions[len(ACTION_NAMES) :])
        self._useful = [
            [int(action) for action in Action if (action in KICKS) == on_ball] + own
            for on_ball in (False, True)
        ]

    def __len__(self) -> int:
        return len(self._places)

    def team(self, genes: Sequence[int], name: str = "evolved") -> Team:
        cells = self.template.cells
        tables = tuple(tuple(genes[first : first + cells]) for first in range(0, len(self), cells))
        return replace(self.template, name=name, tables=tables)

    def visits(self, games: Sequence[Game]) -> Visits:
        """How often each gene is consulted in an average game."""
        by_role = np.mean([game.result.visits for game in games], axis=0)
        return by_role.sum(axis=0) if self.shape[0] == 1 else by_role.ravel()

    def random_genes(self) -> Genes:
        return random.choices(self._actions, k=len(self))

    def random_useful_genes(self) -> Genes:
        """Kicks where the ball is kickable and other actions where it is not, each at random."""
        return [random.choice(self._useful[on_ball]) for on_ball in self._on_ball.tolist()]

    def mutate_genes(self, genes: Genes, rate: float) -> None:
        """The paper's mutation: each gene becomes a different action with probability `rate`."""
        count = len(self._actions)
        for index, action in enumerate(genes):
            if random.random() < rate:
                genes[index] = (action + random.randrange(1, count)) % count

    def rule_odds(self, visits: Visits) -> list[float]:
        """Cumulative weights of the cells from which a rule starts: visited ones, mostly."""
        weights = np.sqrt(visits) + 0.01
        for cells, share in (self._on_ball, ON_BALL_SHARE), (~self._on_ball, 1 - ON_BALL_SHARE):
            weights[cells] *= share / weights[cells].sum()
        return list(accumulate(weights.tolist()))

    def mutate_rule(self, genes: Genes, rate: float, odds: Sequence[float]) -> None:
        """With probability `rate`, give a new action to a cell and to cells that resemble it."""
        if random.random() >= rate:
            return
        [cell] = random.choices(range(len(self)), cum_weights=odds)
        useful = self._useful[int(self._on_ball[cell])]
        choices = self._actions if random.random() < ANY_ACTION else useful
        action = random.choice([each for each in choices if each != genes[cell]])
        axes = range(len(self.shape))
        kept = [axis for axis in axes if axis == KICKABLE_AXIS or random.random() > IGNORE_FEATURE]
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
