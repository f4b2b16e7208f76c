"""The three parts of interest. Compiled, since an evaluation may have 100,000 blocks of games."""

import math
from typing import Any

from evoleven.base.jit import entry_point, kernel
from evoleven.deadend.game.state import KILL


@kernel
def _life(ending: Any, winners_life: int) -> int:
    return winners_life if winners_life and ending.outcome != KILL else ending.steps


@kernel
def _challenge_and_variety(block: Any, winners_life: int, span: int) -> tuple[float, float]:
    total = squares = 0
    shortest = longest = _life(block[0], winners_life)
    for game in range(len(block)):
        life = _life(block[game], winners_life)
        total, squares = total + life, squares + life * life
        shortest, longest = min(shortest, life), max(longest, life)
    # Variety is the sample deviation over the greatest that the span allows, so N - 1 cancels.
    deviation = math.sqrt(len(block) * squares - total * total) / len(block)
    variety = 2 * deviation / (span or max(longest - shortest, 1))
    return 1 - total / (len(block) * longest), min(variety, 1.0)


@entry_point
def interest_parts(
    endings: Any, block: int, exponents: tuple[float, float, float], winners_life: int, span: int
) -> tuple[float, float, float]:
    """T, S and E{Hn}, each a mean over whole blocks of the latest games.

    Fewer games than `block` make one short block. With a `winners_life` of 0, a winner lives as
    long as its game, and with a `span` of 0, lives vary within their block's own range.
    """
    size = min(block, len(endings))
    blocks, first = divmod(len(endings), size)
    challenge = variety = roaming = 0.0
    for start in range(first, len(endings), size):
        bases = _challenge_and_variety(endings[start : start + size], winners_life, span)
        challenge += bases[0] ** exponents[0]
        variety += bases[1] ** exponents[1]
    for game in range(first, len(endings)):
        roaming += endings[game].entropy ** exponents[2]
    return challenge / blocks, variety / blocks, roaming / (blocks * size)
