"""What players say and hear in an embedded match."""

from typing import Annotated

from evoleven.agent.rules.command import Orders
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vectors import squared
from evoleven.agent.sense.percept import Percept
from evoleven.agent.skills.talk import OWN_WORDS, receiver_in
from evoleven.arena.engine.chance import random_bits
from evoleven.arena.engine.state import GameState
from evoleven.base.jit import inlined
from evoleven.base.lanes import each_bit
from evoleven.base.records import Array, Record

EARSHOT = 50.0


class Chatter(Record):
    """What was said in the last cycle, and whom each player was heeding."""

    speakers: int  # a bit for each
    called: int  # and for each who would wake for it, such as the receiver of a pass
    messages: Annotated[Array[int], PLAYERS]
    heeded: Annotated[Array[int], PLAYERS]


@inlined
def hear(game: GameState, index: int, chatter: Chatter, percept: Percept) -> None:
    """One mate within earshot: the heeded one, or else any."""
    first, heard = index - index % TEAM_SIZE, 0
    percept.message = 0
    for speaker in each_bit(chatter.speakers & ((1 << TEAM_SIZE) - 1 << first) & ~(1 << index)):
        if squared(game.players[speaker].pos - game.players[index].pos) <= EARSHOT**2:
            heard += 1
            heeded = speaker - first + 1 == chatter.heeded[index]
            if heeded or heard == 1 or random_bits(game) % heard == 0:
                percept.message, percept.speaker = chatter.messages[speaker], speaker - first + 1
            if heeded:
                break


@inlined
def start_talking(chatter: Chatter) -> None:
    chatter.speakers = chatter.called = 0


@inlined
def note_speech(index: int, orders: Orders, chatter: Chatter) -> None:
    chatter.messages[index], chatter.heeded[index] = orders.message, orders.heed
    chatter.speakers |= (orders.message != 0) << index
    number = receiver_in(orders.message)
    if 0 < number <= TEAM_SIZE:
        chatter.called |= 1 << index - index % TEAM_SIZE + number - 1
    elif orders.message >= OWN_WORDS:
        chatter.called |= (1 << TEAM_SIZE) - 1 << index - index % TEAM_SIZE
