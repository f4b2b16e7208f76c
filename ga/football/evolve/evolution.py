"""The steady-state GA of Fernández, Cotta and Campaña, with settings that mend its faults."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from deap import base, tools

from evoleven.agent.team.team import Team
from evoleven.ga.football.evolve import league, win_rate
from evoleven.ga.football.evolve.genome import diversity, genes_of, in_use
from evoleven.ga.football.evolve.inputs import Inputs
from evoleven.ga.football.evolve.members import STATISTICS, Member, ScoredGame, estimate_scores
from evoleven.ga.football.evolve.scorer import Pairing, Scorer
from evoleven.ga.football.evolve.settings import EvolveSettings
from evoleven.ga.football.evolve.surrogate import Surrogate
from evoleven.ga.runs import Row
from evoleven.ga.toolbox import fitness_summary, seeded

MEMORY_GAMES = 100  # over which visits are averaged
WIN_RATE_GAMES = 30  # the same for the logbook's win rate
GAMES_BETWEEN_TRIALS = 75


class Evolution:
    def __init__(self, settings: EvolveSettings, inputs: Inputs, scorer: Scorer) -> None:
        self.settings, self.inputs, self.scorer = settings, inputs, scorer
        self.genome = scorer.genome
        self.surrogate = Surrogate(self.genome)
        self.population: list[Member] = []
        self.born = 0
        self.visits = np.zeros(len(self.genome))
        self.win_rate = 0.0
        self.form = [0.5] * len(scorer.pool)
        self.last_trial = 0
        self.league_winner: int | None = None
        self.direction = 1  # or -1, for a team that wins more than it was asked to
        self.passes = 0
        self.ladder: list[dict[str, Any]] = []

    def finished(self, generation: int) -> bool:
        reached = self.league_winner is not None or self.passes >= win_rate.PASSES
        return reached or generation > self.settings.generations

    def step(self, generation: int) -> Row:
        settings = self.settings
        with seeded(settings.seed, "breed", generation):
            newborn = self._breed() if generation else self._found()
            pairings = self._pair(newborn + self.best(settings.rescored))
        games = self._train(pairings, generation)
        contenders = self.population + [member for member in newborn if member.games]
        if not contenders:
            raise self.scorer.nothing_counted()
        self._observe(games, generation)
        self._select(contenders)
        if settings.win_rate:
            self._approach(settings.win_rate, generation)
        if settings.league and self._trial_is_due():
            self._hold_trial(generation)
        return self._logbook_row(self.population, diversity(self.population, self.visits))

    def best(self, count: int) -> list[Member]:
        return tools.selBest(self.population, count, fit_attr="merit")

    def _found(self) -> list[Member]:
        """The first generation: random tables, or the starting teams and mutants of them."""
        settings, genome = self.settings, self.genome
        size = max(settings.population, settings.offspring)
        given = [genes_of(team) for team in self.inputs.founders][:size]
        draw = genome.random_rules if settings.mutation == "rule" else genome.random_genes
        mutate = self._toolbox().mutate
        founders = []
        for index in range(size):
            founders.append(self._new(given[index % len(given)] if given else draw()))
            if given and index >= len(given):
                mutate(founders[-1])
        return founders

    def _breed(self) -> list[Member]:
        toolbox, children = self._toolbox(), []
        for _ in range(self.settings.offspring):
            mother, father = toolbox.select(self.population, 2)
            genes, _ = toolbox.mate(list(mother), list(father))
            self.surrogate.guide(genes, self.settings.guided, self.direction)
            toolbox.mutate(genes)
            children.append(self._new(genes))
        return children

    def _toolbox(self) -> base.Toolbox:
        settings, genome, toolbox = self.settings, self.genome, base.Toolbox()
        size, rate = settings.tournament_size, settings.mutation_rate
        toolbox.register("select", tools.selTournament, tournsize=size, fit_attr="merit")
        if settings.crossover == "uniform":
            toolbox.register("mate", tools.cxUniform, indpb=0.5)
        else:
            toolbox.register("mate", tools.cxOnePoint)
        if settings.mutation == "rule":
            odds = genome.rule_odds(self.visits)
            toolbox.register("mutate", genome.mutate_rule, rate=rate, odds=odds)
        else:
            toolbox.register("mutate", genome.mutate_genes, rate=rate)
        return toolbox

    def _new(self, genes: Sequence[float]) -> Member:
        self.born += 1
        return Member(genes, self.born)

    def _pair(self, members: Sequence[Member]) -> list[Pairing]:
        games, pool = self.settings.games, range(len(self.form))
        if self.settings.schedule == "hardest":
            drawn = league.draw_opponents(self.form, len(members))
            return [Pairing(*pair, games) for pair in zip(members, drawn, strict=True)]
        everyone = [Pairing(member, opponent, games) for member in members for opponent in pool]
        unmet = [Pairing(m, o, games) for m in self.population for o in pool if o not in m.tallies]
        return everyone + unmet

    def _train(self, pairings: Sequence[Pairing], generation: int) -> list[ScoredGame]:
        played = self.scorer.play(pairings, "training", generation)
        counted = []
        for pairing, games in zip(pairings, played, strict=True):
            pairing.member.credit(games)
            counted += [(pairing.member, game) for game in games]
        if counted and self.settings.surrogate:
            self.surrogate.remember(counted)
        return [game for _, game in counted]

    def _observe(self, games: Sequence[ScoredGame], generation: int) -> None:
        """Learn which cells are used, which opponents are hard, and what each action is worth."""
        if not games:
            return
        league.update_form(self.form, games)
        weight = min(1.0, len(games) / MEMORY_GAMES) if generation else 1.0
        self.visits += weight * (self.genome.visits(games) - self.visits)
        self.surrogate.fit(self.visits)
        weight = min(1.0, len(games) / WIN_RATE_GAMES) if generation else 1.0
        won = 100 * sum(game.lead > 0 for game in games) / len(games)
        self.win_rate += weight * (won - self.win_rate)

    def _select(self, contenders: list[Member]) -> None:
        estimate_scores(contenders, self.settings.prior_games, self.surrogate.predict(contenders))
        for member in contenders:
            member.merit = self.direction * member.score
        # The sort is stable, so a child replaces a member only if it is better.
        self.population = tools.selBest(contenders, self.settings.population, fit_attr="merit")

    def _trial_is_due(self) -> bool:
        return self.scorer.played - self.last_trial >= GAMES_BETWEEN_TRIALS

    def _approach(self, target: float, generation: int) -> None:
        leader = self.population[0]
        self.ladder = [*self.ladder, leader.to_plain()][-win_rate.LADDER :]
        if generation and not self._trial_is_due():
            return
        if win_rate.is_past(self.scorer, leader, target, self.direction, generation):
            if generation:
                self.passes += 1
            else:
                self.direction = -1
                self._select(self.population)
        self.last_trial = self.scorer.played

    def _hold_trial(self, generation: int) -> None:
        """A member that beats the whole pool joins it. Once it is full, the leader has to."""
        scorer, genome = self.scorer, self.genome
        pooled = [genes_of(opponent) for opponent in scorer.pool if isinstance(opponent, Team)]
        challengers = [member for member in self.population if member not in pooled]
        if len(scorer.pool) == self.settings.league:
            if challengers and league.proves_better(scorer, challengers[0], self.form, generation):
                self.league_winner = challengers[0].number
        elif winner := league.find_winner(scorer, challengers, self.form, generation):
            scorer.pool.append(genome.team(winner, f"league-{len(scorer.pool) + 1}"))
            self.form.append(0.5)
        self._select(self.population)
        self.last_trial = scorer.played

    def won_league(self, records: Sequence[dict[str, Any]]) -> bool:
        return self.league_winner is not None

    def _logbook_row(self, members: Sequence[Member], variety: tuple[float, float]) -> Row:
        means = np.mean([np.divide(each.totals, each.games) for each in members], axis=0)
        overall, used = variety
        measures = {
            **fitness_summary(members),
            **dict(zip(STATISTICS, means.tolist(), strict=True)),
            "win_rate": self.win_rate,
            "diversity": overall,
            "diversity_in_use": used,
        }
        return {
            "matches": self.scorer.played,
            "failed": self.scorer.failed,
            "opponents": len(self.scorer.pool),
            **{name: round(value, 4) for name, value in measures.items()},
            "cells_in_use": int(in_use(self.visits).sum()),
        }

    _PLAIN = (
        "born",
        "win_rate",
        "form",
        "last_trial",
        "league_winner",
        "direction",
        "passes",
        "ladder",
    )
    _COUNTS = ("played", "failed", "failed_in_a_row")

    def state(self) -> dict[str, Any]:
        return {
            "inputs": self.inputs.to_plain(),
            "population": [member.to_plain() for member in self.population],
            "visits": self.visits.tolist(),
            "surrogate": self.surrogate.to_plain(),
            **{name: getattr(self, name) for name in self._PLAIN},
            **{name: getattr(self.scorer, name) for name in self._COUNTS},
        }

    def restore(self, state: dict[str, Any]) -> None:
        """All but the inputs, which are needed first to build this object."""
        self.population = [Member.from_plain(plain) for plain in state["population"]]
        self.visits = np.array(state["visits"])
        self.surrogate.restore(state["surrogate"], self.visits)
        for name in self._PLAIN:
            setattr(self, name, state[name])
        for name in self._COUNTS:
            setattr(self.scorer, name, state[name])
