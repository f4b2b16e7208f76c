"""The coach's one decision: which of the server's player types each player gets."""

from collections.abc import Sequence

from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.agent.rules.pitch import DEFENDER, FORWARD, MIDFIELDER
from evoleven.base.jit import kernel
from evoleven.base.records import Array

SPRINT_CYCLES = 7
STAMINA_WORTH = 0.02  # metres for each unit restored in a cycle
ROLES_BY_NEED = (FORWARD, DEFENDER, MIDFIELDER)  # forwards and defenders race each other


@kernel
def _merit(server: ServerParams, kind: PlayerType) -> float:
    """How far away a ball can be reached in a short sprint."""
    thrust, speed, run = server.max_dash_power * kind.dash_power_rate * kind.effort_max, 0.0, 0.0
    for _ in range(SPRINT_CYCLES):
        speed = speed * kind.player_decay + thrust
        run += speed
    return run + kind.kickable_margin + STAMINA_WORTH * kind.stamina_inc_max


@kernel
def kind_of_rank(server: ServerParams, kinds: Array[PlayerType], rank: int) -> int:
    """Rank 0 is the best. Type 0 is left to the goalie."""
    for kind in range(1, len(kinds)):
        merit, better = _merit(server, kinds[kind]), 0
        for other in range(1, len(kinds)):
            rival = _merit(server, kinds[other])
            better += rival > merit or (rival == merit and other < kind)
        if better == rank:
            return kind
    return 0


def rank_of(roles: Sequence[int], number: int) -> int:
    field = sorted(range(2, len(roles) + 1), key=lambda n: ROLES_BY_NEED.index(roles[n - 1]))
    return field.index(number) if number in field else -1
