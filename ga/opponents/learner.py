"""Opponents that win a set share of rounds, and make those rounds as good as they can.

Two things work together.

A dial answers at once. Each result moves the champion's genes a step in the direction that makes
the game harder or easier. That direction is given, or else learnt from how mutants fare.

A GA works more slowly. With a function that plays a round, children race the champion on the same
seeds, and one takes over if its rounds are better at the same difficulty. When the dial nears an
end, the race favours harder or easier children instead, which gives the dial room again. Rehearsal
has a dial of its own, so that a stand-in who is weaker or stronger than the real player still tells
children apart. Without such a function the real player meets mutants, and the champion moves
towards the better half of them.
"""

import random
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from inspect import isgenerator
from typing import Any

import numpy as np
from deap import base, tools
from numpy.typing import ArrayLike

from evoleven.base.errors import EvolevenError
from evoleven.base.seeds import derive_seed
from evoleven.ga.opponents.dial import Dial, GeneArray
from evoleven.ga.opponents.race import CHILDREN, HEATS, TELLING_ROUNDS, Entrant, run_race
from evoleven.ga.opponents.request import RoundResult, checked_request, read_result
from evoleven.ga.toolbox import Individual, seeded

PARENTS = 4
# A result is worth one race, and under strain up to this many more, until a child takes over.
EXTRA_RACES = 3
CROSSOVER_CHANCE = 0.2
# The dial has room to turn within this part of its range.
ROOM = (0.2, 0.8)
# Mutation's deviation as a share of a gene's range, and how it grows while results stay wrong.
SPREAD, SPREAD_WHEN_STUCK = 0.1, 2.0
# How fast evidence on the harder direction fades in a round, and is doubted when the dial is stuck.
FADING, DOUBT = 0.02, 0.3
MUTANTS_IN_A_GENERATION = 12
# Before each race, rehearsal's dial comes this share of the way to the real one.
REHEARSAL_AGILITY, REALISM = 0.02, 0.5
# At full strain, children should differ by this share of wins beyond the lean.
EXTRA_PRESSURE = 0.1
# As many rounds as a dial counts after `expect_change`.
ROUNDS_AFTER_CHANGE = 4


class OpponentLearner:
    """Adapts opponents, so that they win a share of rounds within `band`, in percent.

    `genes` are numbers, in a list or an array of any shape, each between its `low` and `high`.
    `harder` says, if you know, which way each gene makes the game harder: 1, -1 or 0. `play(genes,
    seed)` plays a round against a bot, and returns what `tell` takes. `agility` is the usual step
    after a round, as a share of the genes' range. `strictness` is the quality that a child must
    gain for each unit by which it changes the share of wins.
    """

    def __init__(
        self,
        genes: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        *,
        band: tuple[float, float] = (40, 60),
        harder: ArrayLike | None = None,
        play: Callable[[GeneArray, int], Any] | None = None,
        agility: float = 0.1,
        strictness: float = 0.3,
        seed: int = 1,
    ) -> None:
        options = {"band": band, "agility": agility, "strictness": strictness, "seed": seed}
        self._asked = asked = checked_request(genes, low, high, harder, play, options)
        self._play = play
        # The champion comes first.
        self._parents = [Individual(asked.genes.tolist())]
        self._rehearsal_dial = Dial(asked.aim, REHEARSAL_AGILITY, np.zeros_like(asked.genes))
        self._real_dial: Dial | None = None
        self._slope = np.zeros_like(asked.genes)
        self._generations = 0
        self._race: Iterator[None] | None = None
        self._races_due = 1
        self._longest_slice = 0.0
        self._mutants: list[Individual] = []

        self.toolbox = toolbox = base.Toolbox()
        toolbox.register("clone", Individual)
        toolbox.register("select", tools.selRandom)
        toolbox.register("mate", tools.cxUniform, indpb=0.5)
        toolbox.register("mutate", self._mutate)
        self._crown(self._parents)

    @property
    def opponents(self) -> GeneArray:
        """The genes for the next round, in the shape in which they were given."""
        return self._shifted(self._next, self._dial)

    def tell(self, opponents_won: float, quality: float = 0.0) -> None:
        """Report a round. A draw is 0.5. `quality` is how good the round was, from 0 to 1."""
        result = read_result((opponents_won, quality))
        if self._real_dial is None:
            self._real_dial = replace(
                self._rehearsal_dial, agility=self._asked.options.agility, rounds=0, lean=0
            )
        if self._play is None:
            self._learn_from_mutant(result)
        self._real_dial.turn(result.won, self._harder, self._champion)
        self._races_due = 1 + round(EXTRA_RACES * abs(self._strain))

    def expect_change(self) -> None:
        """Take large steps again for some rounds, as when someone else may have sat down."""
        self._dial.rounds = min(self._dial.rounds, ROUNDS_AFTER_CHANGE)

    def think(self, seconds: float = 0.002) -> bool:
        """Rehearse for up to `seconds`. Returns whether there is more to do before the next result.

        It stops when one more slice might not fit, but always plays one. A slice is a call of
        `play`, or if that is a generator, its run to the next `yield`.
        """
        now = time.perf_counter()
        end = now + seconds
        while more := self.rehearse():
            before, now = now, time.perf_counter()
            self._longest_slice = max(now - before, 0.95 * self._longest_slice)
            if now + self._longest_slice > end:
                break
        return more

    def rehearse(self) -> bool:
        """One slice of `think`. Until the first real result there is always more to do."""
        if self._race is None:
            if self._play is None or not self._races_due:
                return False
            self._race = self._run_race()
            self._races_due -= self._real_dial is not None
        # A race in which `play` fails is dropped.
        race, self._race = self._race, None
        for _ in race:
            self._race = race
            return True
        return self._races_due > 0

    def race(self) -> None:
        """Rehearse one whole race now."""
        for _ in self._run_race():
            pass

    @property
    def _dial(self) -> Dial:
        return self._real_dial or self._rehearsal_dial

    @property
    def _harder(self) -> GeneArray:
        slope = self._slope if self._asked.harder is None else self._asked.harder
        return slope / (np.abs(slope).max() or 1)

    @property
    def _strain(self) -> float:
        """0 while the dial has room, rising to 1 at its hard end and falling to -1 at the easy."""
        harder, genes = self._harder, (self._champion + self._dial.shift).clip(0, 1)
        place = 0.5 + harder @ (genes - 0.5) / (np.abs(harder).sum() or 1)
        return float(np.interp(place, (0, *ROOM, 1), (-1, 0, 0, 1)))

    @property
    def _pressure(self) -> float:
        """The share of wins that is missing, and that the dial has no room left to supply."""
        strain, lean = self._strain, self._dial.lean
        return lean * abs(strain) + EXTRA_PRESSURE * strain if lean * strain > 0 else 0.0

    def _crown(self, parents: list[Individual]) -> None:
        self._parents = parents
        self._champion = self._next = self._asked.to_shares(parents[0])

    def _shifted(self, shares: GeneArray, dial: Dial) -> GeneArray:
        return self._asked.from_shares(shares + dial.shift)

    def _mutate(self, genes: Individual) -> tuple[Individual]:
        spread = SPREAD + SPREAD_WHEN_STUCK * self._dial.surprise
        return tools.mutGaussian(genes, 0, (spread * self._asked.spans).tolist(), indpb=1)

    def _note(self, shares: GeneArray, wins_above_usual: float) -> None:
        """Evidence on the harder direction, from how a mutant fared."""
        self._slope = (1 - FADING) * self._slope + wins_above_usual * (shares - self._champion)

    def _learn_from_mutant(self, result: RoundResult) -> None:
        dial = self._dial
        self._note(self._next, result.won - (dial.aim - dial.lean))
        # If the dial has gone far and results are still wrong, it may have gone the wrong way.
        self._slope -= DOUBT * dial.surprise * self._strain**2 * self._harder
        self._mutants.append(Individual(self._next, result.quality + self._pressure * result.won))
        if len(self._mutants) == MUTANTS_IN_A_GENERATION:
            if len({mutant.score for mutant in self._mutants}) > 1:
                better = tools.selBest(self._mutants, MUTANTS_IN_A_GENERATION // 2)
                move, harder = np.mean(better, axis=0) - self._champion, self._harder
                # Difficulty is left to the dial.
                move -= harder * (harder @ move) / (harder @ harder or 1)
                self._crown([Individual(self._asked.from_shares(self._champion + move).flat)])
            self._mutants = []
            self._generations += 1
        with seeded(self._asked.options.seed, "mutant", self._generations, len(self._mutants)):
            [mutant] = self.toolbox.mutate(self.toolbox.clone(self._parents[0]))
        self._next = self._asked.to_shares(mutant)

    def _bred(self, number: int) -> Individual:
        toolbox = self.toolbox
        with seeded(self._asked.options.seed, "breed", self._generations, number):
            pair = [self._parents[0], *toolbox.select(self._parents, 1)]
            # Only the first is needed, so the champion and its mate take turns to lead.
            first, second = map(toolbox.clone, pair if number % 2 else pair[::-1])
            if random.random() < CROSSOVER_CHANCE:
                first, _ = toolbox.mate(first, second)
            return toolbox.mutate(first)[0]

    def _run_race(self) -> Iterator[None]:
        rehearsal = self._rehearsal_dial
        rehearsal.shift = rehearsal.shift + REALISM * (self._dial.shift - rehearsal.shift)
        champion, children = Entrant(self._parents[0], self._champion), []
        for number in range(CHILDREN):
            genes = self._bred(number)
            children.append(Entrant(genes, self._asked.to_shares(genes)))
            yield
        penalty = self._asked.options.strictness + abs(self._strain)
        leaders = yield from run_race(champion, children, self._round, self._pressure, penalty)
        self._generations += 1
        wins = [child.wins(HEATS[0][1]) for child in children]
        for child, share in zip(children, wins, strict=True):
            self._note(child.shares, share - sum(wins) / len(wins))
        yield
        for result in champion.results[:TELLING_ROUNDS]:
            rehearsal.turn(result.won, self._harder, self._champion)
        if leaders[0] is not champion:
            # It has answered the call for other opponents. The next results will say how well.
            self._races_due = int(self._real_dial is None)
            if self._pressure:
                self._dial.lean = 0
        self._crown([*(it.genes for it in leaders), *self._parents[1:]][:PARENTS])

    def _round(self, entrant: Entrant) -> Generator[None, None, RoundResult]:
        assert self._play is not None
        seed = (
            derive_seed(self._asked.options.seed, self._generations, len(entrant.results)) % 2**32
        )
        result = self._play(self._shifted(entrant.shares, self._rehearsal_dial), seed)
        if isgenerator(result):
            result = yield from result
        return read_result(result)

    def state(self) -> dict[str, Any]:
        """What it has learnt, as JSON data. A race that is under way is left out."""
        dials = self._rehearsal_dial, self._real_dial
        return {
            "parents": [list(map(float, parent)) for parent in self._parents],
            "dials": [dial and dial.to_plain() for dial in dials],
            "slope": self._slope.tolist(),
            "generations": self._generations,
            "next": self._next.tolist(),
            "mutants": [mutant.to_plain() for mutant in self._mutants],
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from a `state()` of a learner that was made with the same arguments."""
        if len(state["slope"]) != len(self._slope):
            raise EvolevenError(
                f"that state is of {len(state['slope'])} genes, not {len(self._slope)}"
            )
        self._crown([Individual(parent) for parent in state["parents"]])
        rehearsal, real = state["dials"]
        self._rehearsal_dial, self._real_dial = (
            Dial.from_plain(rehearsal),
            real and Dial.from_plain(real),
        )
        self._slope, self._next = np.array(state["slope"]), np.array(state["next"])
        self._generations, self._race = state["generations"], None
        self._mutants = [Individual.from_plain(mutant) for mutant in state["mutants"]]
