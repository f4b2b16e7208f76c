"""Evolving real-valued genes, with or without the table, by the strategies of searches.py.

One game says little about one sample, so no sample is ever chosen. The centre of the search, which
averages many, is the team: it leads, joins the league, and races its recent past to be champion.

In self-play a sample meets its mirror image, which differs from the centre in the opposite way.
That doubles the gap between the sides and adds no noise, so a game says as much as four others.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evoleven.agent.beliefs.tactics import TABLE_GENES
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH, ROLES, TEAM_SIZE
from evoleven.agent.team.team import Team
from evoleven.ga.football.evolve.evolution import Evolution
from evoleven.ga.football.evolve.genome import TableGenome
from evoleven.ga.football.evolve.inputs import Inputs
from evoleven.ga.football.evolve.members import Member, estimate_scores
from evoleven.ga.football.evolve.scorer import MIRROR, Scorer, pair
from evoleven.ga.football.evolve.searches import Categorical, Climbing, Genes, Search, Separable
from evoleven.ga.football.evolve.settings import LEAGUE_GENERATIONS_PER_OPPONENT, EvolveSettings
from evoleven.ga.football.genome import Genome, gene_kinds
from evoleven.ga.runs import Row
from evoleven.ga.toolbox import seeded

CENTRES_KEPT = 4
LINE_RANGE = 40.0  # metres
PLAYER_RANGE = 10.0
WING = 20.0  # a player so far from the middle gets the whole of a line's change in width
_ORDER = ("tactics", "formation", "params", "table")
_DECIMALS = {"tactics": 4, "formation": 2, "params": 6, "table": 0}


class TunedGenome(TableGenome):
    """A `Genome` as the searches see it, with real genes from 0 to 1.

    Moving one player for one place of the ball is lost in a game's noise, and a search among such
    genes only drifts. So each line of a formation has four genes: its depth, its width, and how
    much more it follows the ball in x and y. Each player has two more, for a small shift.
    """

    def __init__(self, template: Team, genes: str) -> None:
        super().__init__(template)
        self._genome = genome = Genome(template, sorted(gene_kinds(genes), key=_ORDER.index))
        self._own = genome.encode()
        shares = (self._own - genome.low) / (genome.high - genome.low)
        self.starts = {kind: shares[at] for kind, at in genome.parts.items()}
        if "formation" in self.starts:
            self.starts["formation"] = np.full(4 * len(ROLES) + 2 * (TEAM_SIZE - 1), 0.5)
        # Genes that the team never uses would only drift, and a table evolved later needs them.
        on_ball = {template.actions[each] for each in np.ravel(template.tables)[self._on_ball]}
        is_idle = on_ball == {"best_play"} and "table" not in genome.parts
        self._idle = np.isin(genome.names, [f"tactics.{it}" for it in TABLE_GENES]) & is_idle
        self.real_genes = sum(len(own) for kind, own in self.starts.items() if kind != "table")
        if "table" in self.starts:
            self.starts["table"] = self._own[genome.parts["table"]]

    def mirror_images(self, drawn: Genes, centre: Sequence[float]) -> Genes:
        """An action has no opposite, so the table is the centre's."""
        images = np.clip(2 * drawn.mean(axis=0) - drawn, 0, 1)
        images[:, self.real_genes :] = centre[self.real_genes :]
        return images

    def team(self, genes: Sequence[float], name: str = "evolved") -> Team:
        """A search that was stored with fewer genes leaves the later ones as they are."""
        genome, vector, rest = self._genome, self._own.copy(), np.array(genes, float)
        for kind, at in genome.parts.items():
            own, rest = np.split(rest, [len(self.starts[kind])])
            if kind == "formation":
                own = vector[at] + self._shifts(own)
            elif kind != "table":
                own = genome.low[at][: len(own)] + (genome.high - genome.low)[at][: len(own)] * own
            vector[at][: len(own)] = own.round(_DECIMALS[kind])
        vector[self._idle] = self._own[self._idle]
        return genome.decode(np.clip(vector, genome.low, genome.high), name)

    def _shifts(self, genes: Genes) -> Genes:
        formation = self.template.formation
        lines, own = np.split(genes - 0.5, [4 * len(ROLES)])
        shift, follow = LINE_RANGE * lines.reshape(2, len(ROLES), 2)[:, formation.roles[1:]]
        shift[:, 1] *= np.mean(formation.lineups, axis=0)[1:].imag / WING
        shift += PLAYER_RANGE * own.reshape(-1, 2)
        balls = np.array([0j, *formation.balls]).view(float).reshape(-1, 1, 2)
        return (shift + follow * balls / (HALF_LENGTH, HALF_WIDTH)).ravel()

    def searches(self, spread: float) -> dict[str, Search]:
        """By their names in a checkpoint, in the order of their genes."""
        starts, searches = self.starts, dict[str, Search]()
        if few := [starts[kind] for kind in ("tactics", "formation") if kind in starts]:
            searches["search"] = Climbing(np.concatenate(few), spread)
        if "params" in starts:
            searches["params_search"] = Separable(starts["params"], spread)
        if "table" in starts:
            searches["table_search"] = Categorical(starts["table"], spread, self.applies)
        return searches


def genome_for(template: Team, genes: str) -> TableGenome:
    return TableGenome(template) if genes == "table" else TunedGenome(template, genes)


class Tuning(Evolution):
    genome: TunedGenome

    def __init__(self, settings: EvolveSettings, inputs: Inputs, scorer: Scorer) -> None:
        super().__init__(settings, inputs, scorer)
        self.searches = self.genome.searches(settings.spread)

    def step(self, generation: int) -> Row:
        settings, scorer, searches = self.settings, self.scorer, self.searches.values()
        with seeded(settings.seed, "sample", generation):
            generator = np.random.default_rng(random.getrandbits(64))
            drawn = np.hstack([each.sample(generator, settings.offspring) for each in searches])
            samples = [self._new(genes) for genes in drawn.tolist()]
            centre = self._new(np.concatenate([each.centre for each in searches]).tolist())
            mirrored = round(settings.self_play * len(samples))
            pairings = self._pair([*samples[mirrored:], *[centre] * max(1, settings.rescored)])
        games = self._train(pairings, generation)
        images = self.genome.mirror_images(drawn, centre)
        self._play_mirrors(samples[:mirrored], images[:mirrored], generation)
        samples = [member for member in samples if member.games]
        if not samples:
            raise scorer.nothing_counted()
        self._observe(games, generation)
        if centre.games or not self.population:
            self.population = [centre if centre.games else samples[0], *self.population]
            del self.population[CENTRES_KEPT:]
        estimate_scores(self.population + samples, settings.prior_games)
        if len(samples) >= settings.offspring // 2:
            ranked = np.array(sorted(samples, key=lambda each: -each.score))
            ends = np.cumsum([len(each.centre) for each in searches])
            for search, genes in zip(searches, np.hsplit(ranked, ends[:-1]), strict=True):
                search.update(genes)
        self._grow_league(generation)
        spread = 100 * float(np.std(samples, axis=0)[: self.genome.real_genes].mean())
        return self._logbook_row(samples, (spread, spread))

    def _play_mirrors(self, samples: Sequence[Member], images: Genes, generation: int) -> None:
        scorer, genome = self.scorer, self.genome
        pairings = [pair(sample, MIRROR, self.settings.games) for sample in samples]
        jobs = [
            replace(job, opponent=genome.team(image, "mirror"))
            for job, image in zip(scorer.jobs(pairings, "mirror", generation), images, strict=True)
        ]
        played = scorer.score(pairings, scorer.evaluator.outcomes(jobs), "self-play", generation)
        for sample, games in zip(samples, played, strict=True):
            sample.credit(games)

    def _grow_league(self, generation: int) -> None:
        pool, is_due = self.scorer.pool, generation % LEAGUE_GENERATIONS_PER_OPPONENT == 0
        if generation and is_due and len(pool) < (self.settings.league or 0):
            pool.append(self.genome.team(self.population[0], f"league-{len(pool) + 1}"))
            self.form.append(0.5)

    def won_league(self, records: Sequence[dict[str, Any]]) -> bool:
        is_full = len(records) == self.settings.league
        return is_full and all(record["wins"] > record["losses"] for record in records)

    def state(self) -> dict[str, Any]:
        return super().state() | {name: each.state() for name, each in self.searches.items()}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        for name, search in self.searches.items():
            search.restore(state[name])
