"""Curves from games that selection had not yet seen.

A member survives because its games went well, by luck too, so a logbook's means over the population
flatter it. A child's first games were played before anyone chose it. So were the games that a
leading member plays again, which tell how good the leaders really are.
"""

from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from deap import tools

from evoleven.base.errors import EvolevenError
from evoleven.ga.football.evolve.members import STATISTICS
from evoleven.ga.report.groups import Floats
from evoleven.ga.runs import Run

COLUMNS = ("generation", "opponent", "fitness", *STATISTICS)
MOST_POINTS = 30
FEWEST_GAMES = 24  # behind a point


class UnseenGames(NamedTuple):
    """Each has a row of COLUMNS for each game."""

    first: Floats
    again: Floats


def unseen_games(run: Run) -> UnseenGames | None:
    """None if matches.csv is gone or was edited."""
    try:
        journal = run.journal("matches")
    except EvolevenError:
        return None
    training = (row for row in journal if row["stage"] == "training" and not row["failure"])
    first: list[tuple[str, ...]] = []
    again: list[tuple[str, ...]] = []
    known, numbers = set(), itemgetter(*COLUMNS)
    for (member, _), rows in groupby(training, itemgetter("member", "generation")):
        (again if member in known else first).extend(map(numbers, rows))
        known.add(member)
    return UnseenGames(*(np.array(it, float).reshape(-1, len(COLUMNS)) for it in (first, again)))


def in_stretches(games: Floats) -> list[dict[str, Floats]]:
    """The games by column, in stretches of whole generations, long enough for a steady mean."""
    _, starts = np.unique(games[:, COLUMNS.index("generation")], return_index=True)
    count = min(max(2, len(games) // FEWEST_GAMES), len(starts), MOST_POINTS)
    if not count:
        return []
    stretches = np.split(games, [each[0] for each in np.array_split(starts, count)[1:]])
    return [dict(zip(COLUMNS, stretch.T, strict=True)) for stretch in stretches]


def with_unseen_logbook(run: Run, games: UnseenGames | None) -> Run:
    """The run, with a logbook of its children's first games."""
    logbook = tools.Logbook()
    for stretch in in_stretches(games.first) if games else ():
        logbook.append({name: values.mean() for name, values in stretch.items()})
    return replace(run, logbook=logbook)
