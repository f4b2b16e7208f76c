"""Confidence intervals, from `scipy.special`, which is imported when one is first asked for.

`scipy.stats` gives the same, but takes longer to import than several games do to play, and longer
for each interval than a short one.

A few samples may agree by chance, which proves no lack of spread. So no interval here is without
width: counts such as goals are allowed some spread that was not seen, and other samples that all
agree give no interval, with NaN for its ends.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

CONFIDENCE = 0.95
# The rule of three: what n samples never showed may yet happen three times in the next n.
UNSEEN_STEPS = 3


class Band(NamedTuple):
    mean: Any
    low: Any
    high: Any


def share_band(successes: int, trials: int) -> Band:
    """Clopper and Pearson's interval, which keeps its coverage however few the trials."""
    from scipy.special import betaincinv

    failures, tail = trials - successes, (1 - CONFIDENCE) / 2
    low = betaincinv(successes, failures + 1, tail) if successes else 0
    high = betaincinv(successes + 1, failures, 1 - tail) if failures else 1
    return Band(successes / trials, float(low), float(high))


def mean_band(samples: ArrayLike, step: float = 0, confidence: float = CONFIDENCE) -> Band:
    """Student's interval for the mean over the first axis. Counts differ by `step` or more."""
    values = np.asarray(samples, float)
    error = np.sqrt(_variance_of_mean(values, step))
    return band_around(values.mean(axis=0), error, len(values) - 1, confidence)


def difference_band(
    first: ArrayLike, second: ArrayLike, step: float = 0, confidence: float = CONFIDENCE
) -> Band:
    """Welch's interval for how far the mean of `first` is above that of `second`."""
    samples = np.asarray(first, float), np.asarray(second, float)
    variances = np.array([_variance_of_mean(sample, step) for sample in samples])
    with np.errstate(invalid="ignore"):
        freedom = variances.sum() ** 2 / (variances**2 / [len(s) - 1 for s in samples]).sum()
    difference = samples[0].mean() - samples[1].mean()
    return band_around(difference, np.sqrt(variances.sum()), freedom, confidence)


def band_around(
    mean: Any, standard_error: Any, freedom: float = np.inf, confidence: float = CONFIDENCE
) -> Band:
    from scipy.special import stdtrit

    error = np.where(np.greater(standard_error, 0), standard_error, np.nan)
    reach = stdtrit(freedom, (1 + confidence) / 2) * error
    return Band(mean, mean - reach, mean + reach)


def _variance_of_mean(values: Any, step: float) -> Any:
    count = len(values)
    if count < 2:
        return np.full(values.shape[1:], np.nan)
    # Measured from one of them, values that agree have no variance even after rounding.
    seen = (values - values[0]).var(axis=0, ddof=1)
    return (seen + UNSEEN_STEPS * step**2 / count) / count
