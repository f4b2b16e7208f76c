"""Sums up a table as rules.

A rule allows some values of each feature. It may take in cells that were never used, which keeps it
short, but never a used cell with another outcome. So no two rules disagree about a used cell, and
they can be read in any order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.mind.table import Feature
from evoleven.agent.rules.pitch import ROLES

Box = list[NDArray[np.bool_]]  # for each feature, which of its values are allowed
Conditions = dict[str, tuple[str, ...]]

KICKABLE = 1  # the feature that every rule keeps, since so few decisions are made on the ball


@dataclass(frozen=True)
class Rule:
    role: str | None  # None when all field players share the table
    when: Conditions  # a feature that is left out may have any value
    action: str
    other_action: str | None  # in a comparison, what the other team does
    share: float  # percentage of all decisions; one that two rules fit counts once
    cells: tuple[int, ...]  # the used cells that make up that share

    @property
    def with_ball(self) -> bool:
        return self.when["kickable"] == ("yes",)


def role_of(table: int, tables: int) -> str | None:
    return ROLES[table] if tables > 1 else None


def table_rules(
    features: Sequence[Feature],
    actions: Sequence[str],
    tables: NDArray[np.int64],
    visits: NDArray[np.int64],
    others: NDArray[np.int64] | None = None,
) -> list[Rule]:
    """The most used first. Given another team's tables too, the rules for where they differ."""
    rules = []
    for table, (ours, counts) in enumerate(zip(tables, visits, strict=True)):
        theirs = ours if others is None else others[table]
        wanted = (ours != theirs) | (others is None)
        rules += [
            Rule(
                role_of(table, len(tables)),
                when,
                actions[ours[cells[0]]],
                None if others is None else actions[theirs[cells[0]]],
                float(100 * counts[cells].sum() / visits.sum()),
                tuple(cells.tolist()),
            )
            for when, cells in cover(features, ours * len(actions) + theirs, counts, wanted)
        ]
    return sorted(rules, key=lambda rule: -rule.share)


def cover(
    features: Sequence[Feature],
    outcomes: NDArray[np.int64],
    visits: NDArray[np.int64],
    wanted: NDArray[np.bool_],
) -> Iterator[tuple[Conditions, NDArray[np.intp]]]:
    """Conditions that cover the used and wanted cells, each with the cells that it adds."""
    used = np.flatnonzero(visits)
    sizes = [len(feature.values) for feature in features]
    digits = np.array(np.unravel_index(used, sizes))
    outcomes, waiting = outcomes[used], (visits * wanted)[used]
    while waiting.any():
        seed = waiting.argmax()
        box = [np.arange(size) == digit for size, digit in zip(sizes, digits[:, seed], strict=True)]
        inside = _grow(box, digits, outcomes != outcomes[seed], waiting)
        conditions = {
            feature.name: tuple(feature.values[value] for value in np.flatnonzero(allowed))
            for feature, allowed in zip(features, box, strict=True)
            if not allowed.all()
        }
        yield conditions, used[inside & (waiting > 0)]
        waiting = waiting * ~inside


def _grow(
    box: Box, digits: NDArray[np.intp], foreign: NDArray[np.bool_], waiting: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """Widens one feature at a time, best first, and returns which cells end up inside."""
    fits = np.array([allowed[values] for allowed, values in zip(box, digits, strict=True)])
    while True:
        misfits = (~fits).sum(0)
        options = []
        for feature, allowed in enumerate(box):
            if feature == KICKABLE or allowed.all():
                continue
            near = (misfits == 1) & ~fits[feature]
            gains = np.bincount(digits[feature, near], waiting[near], len(allowed))
            safe = np.bincount(digits[feature, near & foreign], minlength=len(allowed)) == 0
            wider = safe if safe.all() else allowed | (safe & (gains > 0))
            if wider.sum() > allowed.sum():
                options.append(((gains[wider].sum(), wider.all()), feature, wider))
        if not options:
            return misfits == 0
        _, feature, wider = max(options, key=lambda option: option[0])
        box[feature], fits[feature] = wider, wider[digits[feature]]
