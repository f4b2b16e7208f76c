"""The pool of opponents: whom to meet next, and whether a member beats them all."""

import math
import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ga.football.members import Game, Member
from ga.football.pitch import Pairing, Pitch

FORM_MEMORY = 40  # games


class Bar(NamedTuple):
    """A trial's terms, in standard errors by which wins exceed losses."""

    margin: float
    batch: int
    max_games: int


# A winning record is enough to join. Proof would take such large steps that the pool would reach
# the best that a table can do after a few members. The team that ends the league must give proof.
JOINING = Bar(margin=0, batch=12, max_games=12)
WINNING = Bar(margin=2.6, batch=32, max_games=512)


def update_form(form: list[float], games: Iterable[Game]) -> None:
    """`form` is the share of the points that each opponent has lately taken from the population."""
    for game in games:
        points = 0.0 if game.lead > 0 else 0.5 if game.lead == 0 else 1.0
        form[game.opponent] += (points - form[game.opponent]) / FORM_MEMORY


def draw_opponents(form: Sequence[float], count: int) -> list[int]:
    """Opponents at random, the ones in form most often, since a team has to beat them all."""
    return random.choices(range(len(form)), [share**3 + 0.001 for share in form], k=count)


def beats_all(
    pitch: Pitch, member: Member, form: Sequence[float], bar: Bar, generation: int
) -> bool:
    """Try the hardest opponent first, and stop as soon as the answer is plain."""
    hardest_first = sorted(range(len(form)), key=lambda opponent: -form[opponent])
    return all(_beats(pitch, member, opponent, bar, generation) for opponent in hardest_first)


def _beats(pitch: Pitch, member: Member, opponent: int, bar: Bar, generation: int) -> bool:
    wins = losses = 0
    for played in range(bar.batch, bar.max_games + 1, bar.batch):
        [games] = pitch.play([Pairing(member, opponent, bar.batch)], "trial", generation)
        member.credit(games)
        wins += sum(game.lead > 0 for game in games)
        losses += sum(game.lead < 0 for game in games)
        margin = (wins - losses) / math.sqrt(max(wins + losses, 1))
        if margin > bar.margin:
            return True
        if margin < bar.margin * played / bar.max_games:
            break
    return False
