"""Runs that share their settings form a group. The run is the unit of every interval and test."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evoleven.base.intervals import Band, mean_band
from evoleven.ga.runs import Basis, Run

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Group:
    label: str
    runs: list[Run]
    tests: frozenset[str] = frozenset()  # a digest for each way in which its champions were tested


class RankTest(NamedTuple):
    first: str
    second: str
    chance_higher: float  # that a run of the first group scores above one of the second
    p: float  # two-sided Mann-Whitney, with Holm's correction for the number of pairs


def plain_basis(run: Run) -> Basis:
    return Basis(run.origin, None)


def group_runs(runs: Sequence[Run], basis: Callable[[Run], Basis] = plain_basis) -> list[Group]:
    """Groups of runs that differ in seed only, each labelled by what sets it apart."""
    members: dict[str, list[Run]] = {}
    settings: dict[str, dict[str, str]] = {}
    for run in runs:
        began = {f"starting {name}": _digest(it) for name, it in basis(run).began_from.items()}
        key = _digest({**run.settings, "seed": 0, **began})
        members.setdefault(key, []).append(run)
        settings.setdefault(key, _flattened(run.settings) | began)
    names = _telling_names(list(settings.values()))
    groups = []
    for own, group in zip(settings.values(), members.values(), strict=True):
        label = ", ".join(f"{name} = {own.get(name)}" for name in names) or "all runs"
        tests = frozenset(_digest(basis(run).tested_against) for run in group if run.result)
        groups.append(Group(label, group, tests))
    return groups


def _digest(value: Any) -> str:
    return "#" + sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


def _flattened(settings: dict[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for name, value in settings.items():
        if isinstance(value, dict):
            flat |= _flattened(value, f"{prefix}{name}.")
        elif name != "seed":
            flat[prefix + name] = describe_value(value)
    return flat


def describe_value(value: Any) -> str:
    if isinstance(value, list):
        return " + ".join(map(describe_value, value)) or "none"
    return value if isinstance(value, str) else "none" if value is None else json.dumps(value)


def _telling_names(settings: list[dict[str, str]]) -> list[str]:
    """Just enough settings to tell the groups apart, so that a preset hides what it implies."""
    chosen: list[str] = []

    def kinds(names: list[str]) -> int:
        return len({tuple(own.get(name) for name in names) for own in settings})

    for name in dict.fromkeys(name for own in settings for name in own):
        if kinds([*chosen, name]) > kinds(chosen):
            chosen.append(name)
    return chosen


def column_band(runs: Sequence[Run], column: str, x: str = "generation") -> tuple[Floats, Band]:
    """A logbook column across runs, over the range of `x` that all of them have reached."""
    series = [np.array(run.logbook.select(x, column), float) for run in runs if run.logbook]
    series = [known for pair in series if (known := pair[:, np.isfinite(pair[1])]).size]
    if not series:
        return np.empty(0), Band(*np.empty((3, 0)))
    xs = min(series, key=lambda pair: pair[0, -1])[0]
    return xs, mean_band([np.interp(xs, *pair) for pair in series])


def compare(
    scores: Mapping[str, Sequence[float]],
    comparable: Callable[[str, str], bool] = lambda first, second: True,
) -> list[RankTest]:
    """Every comparable pair of groups with at least two scores each, smallest p first."""
    from scipy.stats import mannwhitneyu

    tests = []
    for first, second in combinations([name for name in scores if len(scores[name]) > 1], 2):
        if not comparable(first, second):
            continue
        test = mannwhitneyu(scores[first], scores[second])
        chance = test.statistic / (len(scores[first]) * len(scores[second]))
        tests.append(
            RankTest(first, second, float(chance), float(np.nan_to_num(test.pvalue, nan=1)))
        )
    tests.sort(key=lambda test: test.p)
    corrected = holm([test.p for test in tests])
    return [test._replace(p=p) for test, p in zip(tests, corrected, strict=True)]


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values after Holm's correction, in their own order."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(scaled), 1)[np.argsort(order)].tolist()
