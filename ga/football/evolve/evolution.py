"""The steady-state GA of Fernández, Cotta and Campaña, with settings that mend its faults.

One child is bred, played, and takes the worst member's place if it is better. To keep workers busy,
child k is bred from the population as it stood once child k - `lag` had been placed, and children
are placed in order. So the result depends on neither the number of workers nor their timing. A
generation is only a row of the logbook, after which the surrogate is fitted and any trial is held.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from deap import base, tools

from evoleven.agent.team.team import Team
from evoleven.ga.football.evolve import league, win_rate
from evoleven.ga.football.evolve.genome import diversity, genes_of, in_use
from evoleven.ga.football.evolve.inputs import Inputs
from evoleven.ga.football.evolve.members import STATISTICS, Member, ScoredGame, estimate_scores
from evoleven.ga.football.evolve.nursery import Nursery
from evoleven.ga.football.evolve.scorer import Pairing, Scorer, pair
from evoleven.ga.football.evolve.settings import EvolveSettings
from evoleven.ga.football.evolve.surrogate import Surrogate
from evoleven.ga.runs import Row
from evoleven.ga.toolbox import fitness_summary, seeded

MEMORY_GAMES = 100  # over which visits are averaged
WIN_RATE_GAMES = 30  # the same for the logbook's win rate
GAMES_BETWEEN_TRIALS = 75

MemberGame = tuple[Member, ScoredGame]


def _credited(pairings: Sequence[Pairing], played: Sequence[list[ScoredGame]]) -> list[MemberGame]:
    counted = []
    for pairing, games in zip(pairings, played, strict=True):
        pairing.member.credit(games)
        counted += [(pairing.member, game) for game in games]
    return counted


class Evolution:
    def __init__(self, settings: EvolveSettings, inputs: Inputs, scorer: Scorer) -> None:
        self.settings, self.inputs, self.scorer = settings, inputs, scorer
        self.genome = scorer.genome
        self.surrogate = Surrogate(self.genome)
        self.population: list[Member] = []
        self.nursery = Nursery(scorer)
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
        games = self._raise_children(generation) if generation else self._play_founders()
        self._observe(games, generation)
        self._select(self.population)
        if settings.win_rate:
            self._approach(settings.win_rate, generation)
        if settings.league and self._trial_is_due():
            self._hold_trial(generation)
        return self._logbook_row(self.population, diversity(self.population, self.visits))

    def best(self, count: int) -> list[Member]:
        return tools.selBest(self.population, count, fit_attr="merit")

    def rungs(self) -> list[Member]:
        """The candidates for a win rate, besides the population. None in other runs."""
        leaders = [Member.from_plain(plain) for plain in self.ladder]
        with seeded(self.settings.seed, "blend"):
            blends = win_rate.blends(leaders[0], leaders[-1]) if leaders else []
        return leaders + [self._new(genes) for genes in blends]

    def _play_founders(self) -> list[MemberGame]:
        with seeded(self.settings.seed, "found"):
            founders = self._found()
            pairings = self._pair(founders)
        games = self._train(pairings, 0)
        self.population = [member for member in founders if member.games]
        if not self.population:
            raise self.scorer.nothing_counted()
        return games

    def _raise_children(self, generation: int) -> list[MemberGame]:
        settings, toolbox = self.settings, self._toolbox()
        games = self._train(self._unmet(), generation)
        for placed in range(settings.offspring):
            while len(self.nursery) < settings.lag:
                self._breed(toolbox)
            to_come = (settings.generations - generation + 1) * settings.offspring - placed
            birth, outcomes = self.nursery.take_eldest(to_come)
            played = self.scorer.score(birth.pairings, outcomes, "training", generation)
            games += _credited(birth.pairings, played)
            if birth.child.games:
                self._select([*self.population, birth.child])
        return games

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

    def _breed(self, toolbox: base.Toolbox) -> None:
        settings = self.settings
        with seeded(settings.seed, "breed", self.born):
            mother, father = toolbox.select(self.population, 2)
            genes, _ = toolbox.mate(list(mother), list(father))
            self.surrogate.guide(genes, settings.guided, self.direction)
            toolbox.mutate(genes)
            child = self._new(genes)
            self.nursery.add(child, self._pair([child, *self._due_again()]))

    def _due_again(self) -> list[Member]:
        """Spread over a generation's children, each of the best members plays once more."""
        rescored, offspring = self.settings.rescored, self.settings.offspring
        turns = range((self.born - 1) * rescored // offspring, self.born * rescored // offspring)
        best = self.best(rescored) if turns else []
        return [best[turn % len(best)] for turn in turns]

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
        if self.settings.schedule != "all":
            form = self.form if self.settings.schedule == "hardest" else [1.0] * len(pool)
            drawn = league.draw_opponents(form, len(members))
            return [pair(*both, games) for both in zip(members, drawn, strict=True)]
        return [pair(member, opponent, games) for member in members for opponent in pool]

    def _unmet(self) -> list[Pairing]:
        """Where everyone meets every opponent, the games owed to one who has just joined."""
        everyone = self._pair(self.population) if self.settings.schedule == "all" else []
        return [each for each in everyone if each.opponent not in each.member.tallies]

    def _train(self, pairings: Sequence[Pairing], generation: int) -> list[MemberGame]:
        return _credited(pairings, self.scorer.play(pairings, "training", generation))

    def _observe(self, counted: Sequence[MemberGame], generation: int) -> None:
        """Learn which cells are used, which opponents are hard, and what each action is worth."""
        if not (games := [game for _, game in counted]):
            return
        if self.settings.surrogate:
            self.surrogate.remember(counted)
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
            "nursery": self.nursery.to_plain(),
            "visits": self.visits.tolist(),
            "surrogate": self.surrogate.to_plain(),
            **{name: getattr(self, name) for name in self._PLAIN},
            **{name: getattr(self.scorer, name) for name in self._COUNTS},
        }

    def restore(self, state: dict[str, Any]) -> None:
        """All but the inputs, which are needed first to build this object."""
        self.population = [Member.from_plain(plain) for plain in state["population"]]
        self.nursery.restore(state.get("nursery", ()), self.population)
        self.visits = np.array(state["visits"])
        self.surrogate.restore(state["surrogate"], self.visits)
        for name in self._PLAIN:
            setattr(self, name, state[name])
        for name in self._COUNTS:
            setattr(self.scorer, name, state[name])
