"""Which settings of a full grid matter."""

from typing import NamedTuple

import numpy as np

from evoleven.base.intervals import Band, mean_band
from evoleven.ga.report.groups import Floats, holm

PERMUTATIONS = 9999


class Effect(NamedTuple):
    levels: Band  # the mean score at each of the setting's values, with its interval
    share: float  # of the variance between runs that this setting explains
    p: float


def main_effects(scores: Floats) -> list[Effect]:
    """`scores` has an axis for each setting, then one for repeats. p has Holm's correction."""
    effects = [_effect(scores, axis) for axis in range(scores.ndim - 1)]
    corrected = holm([effect.p for effect in effects])
    return [effect._replace(p=p) for effect, p in zip(effects, corrected, strict=True)]


def _effect(scores: Floats, axis: int) -> Effect:
    # A block holds runs that differ in this setting alone. Shuffling within blocks is a valid test
    # whether or not they are independent, and a longer run does contain the shorter one.
    blocks = np.moveaxis(scores, axis, -1).reshape(-1, scores.shape[axis])
    observed = blocks.mean(axis=0).var()
    generator = np.random.default_rng(0)
    shuffled = (generator.permuted(blocks, axis=1).mean(axis=0).var() for _ in range(PERMUTATIONS))
    as_large = sum(value >= observed * (1 - 1e-9) for value in shuffled)
    share = observed / scores.var() if scores.var() else 0.0
    return Effect(mean_band(blocks), float(share), float(as_large + 1) / (PERMUTATIONS + 1))
