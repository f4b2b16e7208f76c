"""Confidence intervals, from SciPy. It is slow to import, so that waits until one is asked for.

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
    from scipy import stats

    low, high = stats.binomtest(successes, trials).proportion_ci(CONFIDENCE)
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
    from scipy import stats

    with np.errstate(invalid="ignore"):
        return Band(mean, *stats.t.interval(confidence, freedom, mean, standard_error))


def _variance_of_mean(values: Any, step: float) -> Any:
    count = len(values)
    if count < 2:
        return np.full(values.shape[1:], np.nan)
    # Measured from one of them, values that agree have no variance even after rounding.
    seen = (values - values[0]).var(axis=0, ddof=1)
    return (seen + UNSEEN_STEPS * step**2 / count) / count
