"""How a team's time on a server went."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.client.player import ClientPlayer
from evoleven.agent.client.setup import Setup
from evoleven.agent.protocol.reports import COUNTED
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.modes import Mode
from evoleven.base.errors import EvolevenError

# A player who has heard nothing of this many last cycles is no longer with us.
_LOST_AFTER = 20


@dataclass(frozen=True)
class TeamReport:
    """Counts are totals over the eleven players."""

    name: str
    side: int  # 1 for the left, -1 for the right
    finished: bool  # the referee called time over
    time: int  # the last cycle
    goals_for: int
    goals_against: int
    shoot_out: tuple[int, int] | None  # the penalties scored by the team, and against it
    lost_players: tuple[int, ...]  # that the server stopped talking to, other than by a red card
    sent: dict[str, int]
    executed: dict[str, int]  # by the server's count, which leaves out kicks and catches that miss
    missed_cycles: int  # in which the server had no orders from a player
    bad_messages: int  # malformed, or from a stranger
    errors: dict[str, int]  # the server's complaints, by their text
    visits: NDArray[np.int64] = field(compare=False, repr=False)  # by role and cell

    @property
    def server_errors(self) -> int:
        return sum(self.errors.values())


class ServerLost(EvolevenError):
    """The server fell silent before time was over. `report` tells how far the game came."""

    def __init__(self, message: str, report: TeamReport) -> None:
        super().__init__(message)
        self.report = report

    def __reduce__(self) -> tuple[object, ...]:
        return ServerLost, (str(self), self.report)


def _shoot_out(side: int, players: Sequence[ClientPlayer]) -> tuple[int, int] | None:
    if not any(player.game.penalty_end for player in players):
        return None
    ours, theirs = (
        len(set().union(*(player.game.penalties[each] for player in players)))
        for each in (side, -side)
    )
    return ours, theirs


def report_on(setup: Setup, players: Sequence[ClientPlayer]) -> TeamReport:
    time = max(player.time for player in players)
    sent_off = {n for each in players for side, n in each.game.sent_off if side == setup.side}
    sent_off |= {player.number for player in players if player.is_sent_off}
    silent = {player.number for player in players if player.time < time - _LOST_AFTER}
    sent: Counter[str] = Counter()
    for player in players:
        sent.update({Verb(verb).name.lower(): n for verb, n in player.verbs_sent.items()})
        sent.update(turn_neck=player.cycles_acted, change_view=player.views_sent)
    executed = np.sum([player.senses.executed[:] for player in players], axis=0)
    return TeamReport(
        name=setup.name,
        side=setup.side,
        finished=any(player.game.mode == Mode.TIME_OVER for player in players),
        time=time,
        goals_for=max(player.game.goals.get(setup.side, 0) for player in players),
        goals_against=max(player.game.goals.get(-setup.side, 0) for player in players),
        shoot_out=_shoot_out(setup.side, players),
        lost_players=tuple(sorted(silent - sent_off)),
        sent={name: sent[name] for name in COUNTED},
        executed=dict(zip(COUNTED, executed.tolist(), strict=True)),
        missed_cycles=sum(int(player.senses.missed_cycles) for player in players),
        bad_messages=sum(player.bad_messages for player in players),
        errors=dict(sum((player.server_errors for player in players), Counter())),
        visits=np.sum([player.mind.visits() for player in players], axis=0),
    )
