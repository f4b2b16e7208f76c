"""What a game gives the learner, checked: its genes and their ranges, and each round's result."""

import reprlib
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import AfterValidator, Field

from evoleven.base.errors import EvolevenError
from evoleven.base.files import validated
from evoleven.ga.opponents.dial import GeneArray
from evoleven.ga.settings import RunSettings

MAX_GENES = 100_000


def _check_band(band: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= band[0] <= band[1] <= 100:
        raise ValueError("give the lowest and then the highest rate, from 0 to 100")
    if 0 < band[1] <= 1:
        raise ValueError("give rates in percent, such as 40 and 60")
    return band


WinBand = Annotated[tuple[float, float], AfterValidator(_check_band)]


class LearnerOptions(RunSettings):
    band: WinBand
    agility: float = Field(gt=0, le=0.4)
    strictness: float = Field(ge=0)
    seed: int


class RoundResult(NamedTuple):
    won: float
    quality: float


@dataclass(frozen=True)
class LearnerRequest:
    """Arrays are flat. The learner works in shares of each gene's range."""

    genes: GeneArray
    low: GeneArray
    spans: GeneArray
    harder: GeneArray | None
    shape: tuple[int, ...]
    options: LearnerOptions

    @property
    def aim(self) -> float:
        return sum(self.options.band) / 200

    def to_shares(self, genes: ArrayLike) -> GeneArray:
        return ((np.asarray(genes, float) - self.low) / self.spans).clip(0, 1)

    def from_shares(self, shares: GeneArray) -> GeneArray:
        return (self.low + shares.clip(0, 1) * self.spans).reshape(self.shape)


def checked_request(
    genes: ArrayLike,
    low: ArrayLike,
    high: ArrayLike,
    harder: ArrayLike | None,
    play: Any,
    options: dict[str, Any],
) -> LearnerRequest:
    checked = validated(LearnerOptions, options, "learner")
    if play is not None and not callable(play):
        raise EvolevenError(f"play must be a function play(genes, seed), not {reprlib.repr(play)}")
    start = _numbers("genes", genes)
    if not start.ndim or not 1 <= start.size <= MAX_GENES:
        raise EvolevenError(f"genes must be a list or an array of 1 to {MAX_GENES} numbers")
    flat, lowest, highest = start.ravel(), _each("low", low, start), _each("high", high, start)
    for gene in np.flatnonzero((lowest >= highest) | (flat < lowest) | (flat > highest)):
        raise EvolevenError(
            f"gene {gene} is {flat[gene]:g}, with a range of {lowest[gene]:g} to {highest[gene]:g}"
            "; low must be below high, with the gene between them"
        )
    direction = None if harder is None else _each("harder", harder, start)
    if direction is not None and not direction.any():
        raise EvolevenError(
            "harder is all zero; leave it out, and the learner finds the way itself"
        )
    return LearnerRequest(flat, lowest, highest - lowest, direction, start.shape, checked)


def _numbers(name: str, given: ArrayLike) -> GeneArray:
    try:
        numbers = np.array(given, float)
    except (TypeError, ValueError, OverflowError):
        numbers = np.array(np.nan)
    if not np.isfinite(numbers).all():
        raise EvolevenError(f"{name} must be finite numbers, not {reprlib.repr(given)}")
    return numbers


def _each(name: str, given: ArrayLike, genes: GeneArray) -> GeneArray:
    try:
        return np.broadcast_to(_numbers(name, given), genes.shape).ravel()
    except ValueError:
        raise EvolevenError(f"{name} must be one number, or one for each gene") from None


def read_result(given: Any) -> RoundResult:
    """From whether the opponents won, or a pair of that and the round's quality."""
    try:
        won, quality = given if isinstance(given, tuple | list) else (given, 0)
        if 0 <= won <= 1 and 0 <= quality <= 1:
            return RoundResult(float(won), float(quality))
    except (TypeError, ValueError):
        pass
    raise EvolevenError(
        f"{reprlib.repr(given)} is not a round's result; give whether the opponents won, "
        "and if you like a quality from 0 to 1"
    )
