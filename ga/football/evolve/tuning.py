"""Evolving an expert team's real-valued tactics with DEAP's CMA-ES (Hansen and Ostermeier).

One game says little about one sample, so no sample is ever chosen. The centre of the search, which
averages many, is the team: it leads, joins the league, and races its recent past to be champion.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from deap import cma

from evoleven.agent.beliefs.tactics import GENES
from evoleven.agent.team.team import Team
from evoleven.ga.football.evolve.evolution import Evolution
from evoleven.ga.football.evolve.genome import TableGenome
from evoleven.ga.football.evolve.inputs import Inputs
from evoleven.ga.football.evolve.members import Member, estimate_scores
from evoleven.ga.football.evolve.scorer import Scorer
from evoleven.ga.football.evolve.settings import LEAGUE_GENERATIONS_PER_OPPONENT, EvolveSettings
from evoleven.ga.runs import Row
from evoleven.ga.toolbox import seeded

CENTRES_KEPT = 4
_LOWS = np.array([gene.low for gene in GENES.values()])
_RANGES = np.array([gene.high for gene in GENES.values()]) - _LOWS
_SEARCH_STATE = ("centroid", "sigma", "pc", "ps", "C", "B", "BD", "diagD", "update_count")


class TacticsGenome(TableGenome):
    """The teams that differ from `template` in their tactics alone. A gene runs from 0 to 1."""

    def team(self, genes: Sequence[float], name: str = "evolved") -> Team:
        """A search that was stored with fewer genes leaves the later ones as they are."""
        values = _LOWS[: len(genes)] + _RANGES[: len(genes)] * np.clip(genes, 0, 1)
        tactics = dict(self.template.tactics) | dict(
            zip(GENES, values.round(4).tolist(), strict=False)
        )
        return replace(self.template, name=name, tactics=tactics)


class Tuning(Evolution):
    def __init__(self, settings: EvolveSettings, inputs: Inputs, scorer: Scorer) -> None:
        super().__init__(settings, inputs, scorer)
        start = (np.array([value for _, value in inputs.template.tactics]) - _LOWS) / _RANGES
        self.search = cma.Strategy(start, settings.spread, lambda_=settings.offspring)

    def step(self, generation: int) -> Row:
        settings, scorer = self.settings, self.scorer
        with seeded(settings.seed, "sample", generation):
            samples, centre = self._sample(), self._new(self.search.centroid.tolist())
            pairings = self._pair([*samples, *[centre] * max(1, settings.rescored)])
        games = self._train(pairings, generation)
        samples = [member for member in samples if member.games]
        if not samples:
            raise scorer.nothing_counted()
        self._observe(games, generation)
        if centre.games or not self.population:
            self.population = [centre if centre.games else samples[0], *self.population]
            del self.population[CENTRES_KEPT:]
        estimate_scores(self.population + samples, settings.prior_games)
        if len(samples) >= self.search.mu:
            self.search.update(samples)
        self._grow_league(generation)
        spread = 100 * float(np.std(samples, axis=0).mean())
        return self._logbook_row(samples, (spread, spread))

    def _sample(self) -> list[Member]:
        """DEAP's own `generate` draws from NumPy's global generator, which a run cannot own."""
        search, generator = self.search, np.random.default_rng(random.getrandbits(64))
        steps = generator.standard_normal((self.settings.offspring, search.dim)) @ search.BD.T
        samples = np.clip(search.centroid + search.sigma * steps, 0, 1)
        return [self._new(genes) for genes in samples.tolist()]

    def _grow_league(self, generation: int) -> None:
        pool, is_due = self.scorer.pool, generation % LEAGUE_GENERATIONS_PER_OPPONENT == 0
        if generation and is_due and len(pool) < (self.settings.league or 0):
            pool.append(self.genome.team(self.population[0], f"league-{len(pool) + 1}"))
            self.form.append(0.5)

    def won_league(self, records: Sequence[dict[str, Any]]) -> bool:
        is_full = len(records) == self.settings.league
        return is_full and all(record["wins"] > record["losses"] for record in records)

    def state(self) -> dict[str, Any]:
        search = {name: np.asarray(getattr(self.search, name)).tolist() for name in _SEARCH_STATE}
        return super().state() | {"search": search}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.search = cma.Strategy(state["search"]["centroid"], 1, lambda_=self.settings.offspring)
        for name, value in state["search"].items():
            setattr(self.search, name, np.array(value) if isinstance(value, list) else value)
