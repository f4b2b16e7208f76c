"""The paper's claims, each put to the findings.

One figure is "higher" than another when the 95% interval of their difference is above zero.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from evoleven.base.intervals import difference_band, mean_band
from evoleven.deadend.game.dogs import FOLLOWERS, UNTRAINED
from evoleven.deadend.game.simulator import PLAYERS
from evoleven.deadend.paper.experiments import QUICK_GAMES
from evoleven.deadend.paper.findings import INTEREST, PERFORMANCE, Findings, Floats, TableCell

CELLS = list(product(PLAYERS, PLAYERS))
HELD, IN_PART, NOT_HELD, INCONCLUSIVE = "held", "held in part", "did not hold", "inconclusive"


class Claim(NamedTuple):
    number: str
    statement: str
    verdict: str
    evidence: str


def _sign_of_paired(differences: Floats) -> int:
    band = mean_band(differences)
    return int(band.low > 0) - int(band.high < 0)


def _sign_of_unpaired(first: Floats, second: Floats) -> int:
    band = difference_band(first, second)
    return int(band.low > 0) - int(band.high < 0)


def _claim(number: str, statement: str, signs: Iterable[int], needed: int | None = None) -> Claim:
    """It holds if `needed` cases bear it out, by default all, and in part if more do than not.

    It fails only if enough cases go against it that the unclear ones could not save it.
    """
    counts = Counter(signs)
    agree, against, cases = counts[1], counts[-1], counts.total()
    needed = needed or cases
    if agree >= needed:
        verdict = HELD
    elif agree > against:
        verdict = IN_PART
    else:
        verdict = NOT_HELD if cases - against < needed else INCONCLUSIVE
    evidence = f"so in {agree} of {cases} cases, the reverse in {against}, unclear in {counts[0]}"
    return Claim(number, statement, verdict, evidence)


def _column(sample: Sequence[Floats], measure: int) -> Floats:
    return np.array(sample)[:, measure]


def _offline_claims(found: Findings) -> list[Claim]:
    def values(dogs: str, player: str, measure: int = PERFORMANCE) -> Floats:
        return _column(found.offline[dogs, player], measure)

    def overall(dogs: str) -> Floats:
        return np.mean([values(dogs, player) for player in PLAYERS], axis=0)

    def interest_above(baseline: str) -> list[int]:
        pairs = ((values(*cell, INTEREST), values(baseline, cell[1], INTEREST)) for cell in CELLS)
        return [_sign_of_unpaired(*pair) for pair in pairs]

    baselines = product(PLAYERS, (UNTRAINED, FOLLOWERS))
    kills = [_sign_of_unpaired(values(p, p), values(baseline, p)) for p, baseline in baselines]
    drops = [_sign_of_paired(values(p, p) - values(p, other)) for p, other in CELLS if p != other]
    transfers = [_sign_of_unpaired(overall("cb"), overall(other)) for other in ("rm", "ea")]
    followers = [-sign for sign in interest_above(FOLLOWERS)]
    return [
        _claim("1", "Trained dogs kill more than untrained dogs and Followers", kills),
        _claim("2a", "Dogs mostly kill less against players they did not train on", drops, 4),
        _claim("2b", "Training against CB gives the most kills over all players", transfers),
        _claim("3", "Trained dogs are more interesting than untrained", interest_above(UNTRAINED)),
        _claim("4", "Followers are usually more interesting than trained dogs", followers, 5),
    ]


def _online_claims(found: Findings) -> list[Claim]:
    def changes(after: dict[TableCell, list[Floats]], measure: int = INTEREST) -> list[int]:
        pairs = ((after[cell], found.offline[cell]) for cell in CELLS)
        return [_sign_of_paired(_column(a, measure) - _column(b, measure)) for a, b in pairs]

    falls = [-sign for sign in changes(found.best, PERFORMANCE)]
    return [
        _claim("5a", "On-line learning raises interest in all nine cases", changes(found.best)),
        _claim("5b", f"It does so within {QUICK_GAMES} games", changes(found.early)),
        _claim("5c", "Interest is still raised at the end", changes(found.final)),
        _claim("6a", "Teams that kill more are less interesting", _trade_offs(found)),
        _claim("6b", "On-line learning lowers the kill rate in nearly half the cases", falls, 4),
    ]


def _trade_offs(found: Findings) -> Iterable[int]:
    """For each player, whether P and I correlate negatively over all the trained teams."""
    for player in PLAYERS:
        teams = np.concatenate([found.offline[trainer, player] for trainer in PLAYERS])
        centred = teams - teams.mean(axis=0)
        yield -_sign_of_paired(centred[:, PERFORMANCE] * centred[:, INTEREST])


def _habit_claim(found: Findings) -> Claim:
    counts = Counter(found.habits)
    kinds = ("hunt", "guard", "mix")
    most = counts["neither"] < len(found.habits) / 2
    verdict = NOT_HELD if not most else HELD if all(counts[kind] for kind in kinds) else IN_PART
    evidence = "teams: " + ", ".join(f"{counts[kind]} {kind}" for kind in (*kinds, "neither"))
    return Claim("7", "Trained teams guard the exit, hunt, or mix the two", verdict, evidence)


def judge_claims(found: Findings) -> list[Claim]:
    return [*_offline_claims(found), *_online_claims(found), _habit_claim(found)]
