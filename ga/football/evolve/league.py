"""The pool of opponents: whom to meet next, and whether a member beats them all."""

import math
import random
from collections.abc import Iterable, Sequence

from evoleven.ga.football.evolve.members import Member, ScoredGame
from evoleven.ga.football.evolve.scorer import Scorer, pair

FORM_MEMORY = 40  # games
LEGS = 2  # of a tie: one game on each side
PROOF_MARGIN = 2.6  # standard errors by which wins must exceed losses
PROOF_BATCH = 32
PROOF_MAX_GAMES = 512


def update_form(form: list[float], games: Iterable[ScoredGame]) -> None:
    """`form` is the share of the points that each opponent has lately taken from the population."""
    for game in games:
        points = 0.0 if game.lead > 0 else 0.5 if game.lead == 0 else 1.0
        form[game.opponent] += (points - form[game.opponent]) / FORM_MEMORY


def draw_opponents(form: Sequence[float], count: int) -> list[int]:
    """Opponents at random, the ones in form most often, since a team has to beat them all."""
    return random.choices(range(len(form)), [share**3 + 0.001 for share in form], k=count)


def find_winner(
    scorer: Scorer, members: Sequence[Member], form: Sequence[float], generation: int
) -> Member | None:
    """The first member that wins a tie on aggregate against every opponent.

    As in the paper, luck counts here. Asking for proof takes such large steps that after a few
    of them the pool holds the best that a table can do, and nothing can beat it.
    """
    for opponent in _hardest_first(form):
        ties = scorer.play([pair(each, opponent, LEGS) for each in members], "trial", generation)
        for member, games in zip(members, ties, strict=True):
            member.credit(games)
        leads = [sum(game.lead for game in games) for games in ties]
        members = [member for member, lead in zip(members, leads, strict=True) if lead > 0]
        if not members:
            return None
    return members[0]


def proves_better(scorer: Scorer, member: Member, form: Sequence[float], generation: int) -> bool:
    """Whether the member beats every opponent beyond luck. It stops as soon as that is plain."""
    return all(_proves(scorer, member, opponent, generation) for opponent in _hardest_first(form))


def _hardest_first(form: Sequence[float]) -> list[int]:
    return sorted(range(len(form)), key=lambda opponent: -form[opponent])


def _proves(scorer: Scorer, member: Member, opponent: int, generation: int) -> bool:
    wins = losses = 0
    for played in range(PROOF_BATCH, PROOF_MAX_GAMES + 1, PROOF_BATCH):
        [games] = scorer.play([pair(member, opponent, PROOF_BATCH)], "trial", generation)
        member.credit(games)
        wins += sum(game.lead > 0 for game in games)
        losses += sum(game.lead < 0 for game in games)
        margin = (wins - losses) / math.sqrt(max(wins + losses, 1))
        if margin > PROOF_MARGIN:
            return True
        if margin < PROOF_MARGIN * played / PROOF_MAX_GAMES:
            break
    return False
