"""What the latest games say about each action in each cell.

One game says little about one team, but it says a little about every gene of that team. A ridge
regression adds that up: fitness is an opponent's level plus an effect for each gene's action.
Effects are expected to be larger in busier cells, and alike in cells that share a feature's value.
The same regression on pure noise gives a doubt: a way in which the effects could be wrong together.
"""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsqr

from evoleven.base.seeds import derive_seed
from evoleven.ga.football.evolve.genome import Genes, TableGenome, Visits
from evoleven.ga.football.evolve.members import ScoredGame

Floats = NDArray[np.float64]

MAX_GAMES = 2500
MAX_REMEMBERED_GENES = 1_000_000
HALF_LIFE_GAMES = 900  # genes interact, so old teams say less about today's
SPREAD = 0.35  # of random tables' fitness, expected before any game, in units of a game's noise
SHARED = 2.0  # the size of each effect that cells share, against a cell's own
LEVEL = 3.0  # the same for an opponent's level
WORST = 2.0  # standard deviations; a rout counts as no worse than this
CURIOSITY = 1.5  # the most by which doubts are scaled in guiding one child
ITERATIONS = 30
DOUBTS = 6
RECENT_GAMES = 100


class Surrogate:
    def __init__(self, genome: TableGenome) -> None:
        self._genome = genome
        self._limit = min(MAX_GAMES, max(200, MAX_REMEMBERED_GENES // len(genome)))
        self._genes = np.empty((0, len(genome)), np.uint8)
        self._opponents: list[int] = []
        self._fitness: list[float] = []
        self._effects = np.zeros((len(genome), len(genome.template.actions)))
        self._doubts = np.zeros((DOUBTS, *self._effects.shape))

    def remember(self, games: Sequence[tuple[Genes, ScoredGame]]) -> None:
        fitness = np.array([game.fitness for _, game in games])
        opponents = np.array([game.opponent for _, game in games])
        floor = _by_opponent(lambda own: np.median(own) - WORST * _spread(own), fitness, opponents)
        genes = np.array([genes for genes, _ in games], np.uint8)
        self._genes = np.concatenate([self._genes, genes])[-self._limit :]
        self._opponents = [*self._opponents, *opponents.tolist()][-self._limit :]
        self._fitness = [*self._fitness, *np.maximum(fitness, floor).tolist()][-self._limit :]

    def fit(self, visits: Visits) -> None:
        used = np.flatnonzero(visits > 0.1)
        games, actions = len(self._fitness), self._effects.shape[1]
        if not (games and len(used)):
            return
        sizes = SPREAD * np.sqrt(self._genome.importance(visits)[used])
        weights = 0.5 ** (np.arange(games)[::-1] / HALF_LIFE_GAMES / 2)
        played = _one_hot(self._genes[:, used] + actions * np.arange(len(used)), weights)
        met = _one_hot(np.array(self._opponents)[:, None], LEVEL * weights)
        played.resize(games, actions * len(used))
        sharing = self._sharing(used, sizes)
        count = sharing.shape[1]
        backwards = [matrix.T for matrix in (sharing, played, met)]
        design = LinearOperator(
            (games, count * actions + met.shape[1]),
            lambda x: (
                played @ (sharing @ x[: count * actions].reshape(count, -1)).ravel()
                + met @ x[count * actions :]
            ),
            lambda y: np.append(
                backwards[0] @ (backwards[1] @ y).reshape(-1, actions), backwards[2] @ y
            ),
            dtype=float,
        )
        target = weights * _on_one_scale(np.array(self._fitness), np.array(self._opponents))
        solution, *_ = lsqr(design, target, damp=1, iter_lim=ITERATIONS)
        noise = np.sqrt(np.mean((target - design @ solution) ** 2) / np.mean(weights**2))
        generator, unknowns = (
            np.random.default_rng(derive_seed(repr(self._fitness[-8:]))),
            [solution],
        )
        for _ in range(DOUBTS):
            guess = generator.normal(0, noise, len(solution))
            misfit = generator.normal(0, noise, games) - design @ guess
            unknowns.append(guess + lsqr(design, misfit, damp=1, iter_lim=ITERATIONS)[0])
        effects = np.zeros((len(unknowns), *self._effects.shape))
        effects[:, used] = [sharing @ x[: count * actions].reshape(count, -1) for x in unknowns]
        self._effects, self._doubts = effects[0], effects[1:]

    def _sharing(self, used: NDArray[Any], sizes: Floats) -> Any:
        """From the unknowns, one for each cell and one for each feature's value, to the cells."""
        kinds = _one_hot(self._genome.kinds[used], SHARED * sizes)
        return sparse.hstack([sparse.diags_array(sizes), kinds], format="csr")

    def predict(self, teams: Sequence[Genes]) -> Floats:
        """Each team's expected fitness, apart from a constant."""
        return self._effects[np.arange(len(self._genome)), np.array(teams)].sum(axis=1)

    def guide(self, genes: Genes, share: float, direction: int) -> None:
        """Redraw about a `share` of the genes in use, each action as often as it may be the best.

        This is Thompson sampling. Doubtful choices keep being tried, while those known to be bad
        cost no more games. Like cells are redrawn together, since one alone may change little.
        """
        if not share:
            return
        generator = np.random.default_rng(random.getrandbits(64))
        kinds = self._genome.kinds[:, generator.integers(1, self._genome.kinds.shape[1])]
        chosen = generator.random(kinds.max() + 1) < share
        cells = np.flatnonzero(chosen[kinds] & (self._doubts[0, :, 0] != 0))
        mix = generator.normal(0, generator.uniform(0, CURIOSITY) / np.sqrt(DOUBTS), DOUBTS)
        drawn = direction * self._effects[cells] + np.tensordot(mix, self._doubts[:, cells], 1)
        best = np.where(self._genome.applies[cells], drawn, -np.inf).argmax(axis=1)
        for cell, action in zip(cells.tolist(), best.tolist(), strict=True):
            genes[cell] = action

    def to_plain(self) -> dict[str, Any]:
        genes = [row.tobytes().hex() for row in self._genes]
        return {"genes": genes, "opponents": self._opponents, "fitness": self._fitness}

    def restore(self, plain: dict[str, Any], visits: Visits) -> None:
        genes = np.frombuffer(bytes.fromhex("".join(plain["genes"])), np.uint8)
        self._genes = genes.reshape(-1, len(self._genome))
        self._opponents, self._fitness = plain["opponents"], plain["fitness"]
        self.fit(visits)


def _one_hot(columns: NDArray[Any], values: Floats) -> Any:
    """A sparse matrix whose each row holds its value in each of its columns."""
    rows, each = columns.shape
    return sparse.csr_array((values.repeat(each), columns.ravel(), each * np.arange(rows + 1)))


def _by_opponent(measure: Callable[[Floats], Any], fitness: Floats, opponents: Any) -> Floats:
    """For each game, a measure of all the games against its opponent."""
    met, which = np.unique(opponents, return_inverse=True)
    return np.array([measure(fitness[opponents == each]) for each in met])[which]


def _on_one_scale(fitness: Floats, opponents: Any) -> Floats:
    """Or the wide scores against a weak opponent would drown those against a strong one."""
    spreads = _by_opponent(lambda own: _spread(own[-RECENT_GAMES:]), fitness, opponents)
    scale = (spreads.mean() + 1e-9) / np.maximum(spreads, spreads.mean() / 2 + 1e-9)
    return scale * (fitness - _by_opponent(np.mean, fitness, opponents))


def _spread(values: Floats) -> float:
    """The standard deviation of the better half, which routs leave alone."""
    above = values[values >= np.median(values)] - np.median(values)
    return float(np.sqrt(np.mean(above**2)))
