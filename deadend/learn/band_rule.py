"""The default on-line rule: whole teams compete for interest, within a band of kill rates.

A champion and one mutant of it take turns. The mutant is dropped as soon as it falls clearly
behind, and takes over if it is ahead after a full race. The champion is judged on its latest games
only, so a lucky start, or a player who has since changed, is soon forgotten.
"""

import math
import random
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
from pydantic import field_validator

from evoleven.deadend.game.dogs import random_genome
from evoleven.deadend.game.measures import kills_in, observed_interest, survival_interest
from evoleven.deadend.game.simulator import ChaseSimulator, Endings, Nets, joined, results_from
from evoleven.deadend.game.state import NEURON_WEIGHTS, OUTPUTS, TO_X, TO_Y
from evoleven.deadend.learn.genomes import Learning, mutate

# A mutant is judged after each of these numbers of games.
RACE = (5, 10, 25, 50, 100)
# How far behind it may be, times the root of its games. Little, since most mutants are worse.
LEEWAY = 0.05
# The champion plays this share of what the last mutant did, and remembers this many games.
CHAMPION_SHARE = 0.25
MEMORY = 200
# Interest given up for each point of kill rate outside the aim, and outside the band. The second
# is so steep that no gain in interest pays for leaving the band.
AIM_PENALTY, BAND_PENALTY = 0.01, 0.04
# The aim is this far inside the band, since a rate measured at its edge is as often outside.
EDGE = 10.0
# The share of a genome's weights that a mutation redraws.
REDRAWN = 0.1
# The odds of each way in which `vary` changes dogs.
CHANGES = {"mutate": 4, "replace": 4, "copy": 2, "pace": 1}


class BandSettings(Learning):
    band: tuple[float, float] = (40, 90)
    reading: Literal["observed", "survival"] = "observed"

    @field_validator("band")
    @classmethod
    def _check_band(cls, band: tuple[float, float]) -> tuple[float, float]:
        if not 0 <= band[0] <= band[1] <= 100:
            raise ValueError("give the lowest and then the highest kill rate, from 0 to 100")
        if 0 < band[1] <= 1:
            raise ValueError("give kill rates in percent, such as 40 and 60")
        return band


@dataclass
class Contender:
    team: Nets
    results: Endings = field(default_factory=results_from)
    # As of the end of its last turn.
    interest: float = 0.0
    kill_rate: float = 0.0

    def to_plain(self) -> Any:
        return {**vars(self), "team": self.team.tolist(), "results": self.results.tolist()}

    @classmethod
    def from_plain(cls, plain: Any) -> Self:
        arrays = {"team": np.array(plain["team"]), "results": results_from(plain["results"])}
        return cls(**{**plain, **arrays})


class BandRule:
    def __init__(self, settings: BandSettings, simulator: ChaseSimulator, team: Nets) -> None:
        self.settings, self.simulator = settings, simulator
        self.champion = Contender(team.copy())
        # None during the champion's turn.
        self._mutant: Contender | None = None
        self._games_due = RACE[-2]
        # Points by which real games have more kills than the simulator's.
        self.kill_bias = 0.0

    @property
    def team(self) -> Nets:
        return self.champion.team

    def learn(self, steps: int) -> int:
        """Plays exactly `steps` steps. Returns the number of games that ended."""
        games = 0
        while steps:
            playing = self._mutant or self.champion
            self.simulator.set_dogs(playing.team)
            results, played = self.simulator.play(steps=steps, games=self._games_due)
            playing.results = joined(playing.results, results)[-MEMORY:]
            games += len(results)
            steps -= played
            self._games_due -= len(results)
            if not self._games_due:
                self._judge(playing)
                self._next_turn()
        return games

    def _next_turn(self) -> None:
        if self._mutant is None:
            self._mutant = Contender(vary(self.team, self.settings.weight_limit))
            self._games_due = RACE[0]
            return
        games = len(self._mutant.results)
        lead = self._merit(self._mutant) - self._merit(self.champion)
        if games < RACE[-1] and lead > -LEEWAY / math.sqrt(games):
            self._games_due = RACE[RACE.index(games) + 1] - games
            return
        if lead > 0:
            self.champion = self._mutant
        self._mutant, self._games_due = None, max(1, round(games * CHAMPION_SHARE))

    def _judge(self, contender: Contender) -> None:
        reading = observed_interest if self.settings.reading == "observed" else survival_interest
        contender.interest = reading(contender.results, self.settings.stage).value
        contender.kill_rate = 100 * kills_in(contender.results) / len(contender.results)

    def _merit(self, contender: Contender) -> float:
        rate = contender.kill_rate + self.kill_bias
        # A rate from a few games says little, so the band binds only as the games add up.
        evidence = min(len(contender.results) / RACE[-1], 1)
        off_aim, off_band = self._points_outside(rate, EDGE), self._points_outside(rate, 0)
        return contender.interest - AIM_PENALTY * off_aim - BAND_PENALTY * evidence * off_band

    def _points_outside(self, rate: float, margin: float) -> float:
        low, high = self.settings.band
        margin = min(margin, (high - low) / 2)
        # No rate can stray past 0 or 100, so those ends need no margin.
        return max(low + margin * (low > 0) - rate, rate - high + margin * (high < 100), 0)

    def state(self) -> Any:
        mutant = self._mutant and self._mutant.to_plain()
        return {"champion": self.champion.to_plain(), "mutant": mutant, "due": self._games_due}

    def restore(self, state: Any) -> None:
        self.champion = Contender.from_plain(state["champion"])
        self._mutant = state["mutant"] and Contender.from_plain(state["mutant"])
        self._games_due = state["due"]


def vary(team: Nets, limit: float) -> Nets:
    """A copy in which some of the dogs, more often few than many, have undergone one change."""
    mutant = team.copy()
    count, length = team.shape
    dogs = random.sample(range(count), int((count + 1) ** random.random()))
    [change] = random.choices(list(CHANGES), list(CHANGES.values()))
    if change == "mutate":
        [redrawn] = mutate(np.full(length, np.nan), REDRAWN, limit)
        mutant[dogs] = np.where(np.isnan(redrawn), team[dogs], redrawn)
    elif change == "replace":
        mutant[dogs] = random_genome(length, limit)
    elif change == "copy":
        mutant[dogs] = mutate(random.choice(team).copy(), REDRAWN, limit)[0]
    else:
        # Scaling the output layer turns a dog round, slows it down or speeds it up.
        factors, factor = np.ones(length), random.choice((-1, 0.1, 0.3, 3))
        factors[TO_X::NEURON_WEIGHTS] = factors[TO_Y::NEURON_WEIGHTS] = factors[-OUTPUTS:] = factor
        mutant[dogs] = np.clip(team[dogs] * factors, -limit, limit)
    return mutant
