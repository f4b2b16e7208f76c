"""A race between a champion and its children, by successive halving.

Everyone plays the same seeds, so that luck mostly cancels. Most children are worse, and are dropped
after a few rounds. The last has to stay ahead for many.
"""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field

from evoleven.ga.opponents.dial import GeneArray
from evoleven.ga.opponents.request import RoundResult
from evoleven.ga.toolbox import Individual

# Each heat: how many children are still in it, and the rounds that they have by its end.
HEATS = ((8, 3), (3, 8), (1, 20), (1, 50))
CHILDREN = HEATS[0][0]
# A share of wins from fewer rounds says little, and counts for less.
TELLING_ROUNDS = 20
# The miss of the wanted share of wins that costs nothing.
FREE_MISS = 0.05
# What a child must gain to take over, since every change unsettles the dial.
MARGIN = 0.02


@dataclass
class Entrant:
    genes: Individual
    shares: GeneArray  # the same, as shares of each gene's range
    results: list[RoundResult] = field(default_factory=list)

    def wins(self, rounds: int | None = None) -> float:
        results = self.results[:rounds]
        return sum(result.won for result in results) / len(results)

    def merit(self, wanted: float, penalty: float) -> float:
        rounds = len(self.results)
        quality = sum(result.quality for result in self.results) / rounds
        miss = max(abs(self.wins() - wanted) - FREE_MISS, 0)
        return quality - penalty * miss * min(math.sqrt(rounds / TELLING_ROUNDS), 1)


def run_race(
    champion: Entrant,
    children: Sequence[Entrant],
    play_round: Callable[[Entrant], Generator[None, None, RoundResult]],
    more_wins: float,
    penalty: float,
) -> Generator[None, None, tuple[Entrant, Entrant]]:
    """The winner and the runner-up. It yields between rounds, and whenever a round does.

    Merit is quality, less `penalty` times the miss of the champion's wins plus `more_wins`.
    """
    for places, rounds in HEATS:
        children = children[:places]
        for entrant in champion, *children:
            while len(entrant.results) < rounds:
                entrant.results.append((yield from play_round(entrant)))
                yield
        wanted = champion.wins() + more_wins
        children = sorted(children, key=lambda child: -child.merit(wanted, penalty))
        lead = children[0].merit(wanted, penalty) - champion.merit(wanted, penalty)
        if places == 1 and lead <= MARGIN:
            return champion, children[0]
    return children[0], champion
