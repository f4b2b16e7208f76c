"""What the embedded match adds for expert teams: a coach, details of players, and voices."""

import math
from typing import Annotated

from evoleven.agent.beliefs.world import World
from evoleven.agent.expert.scouting import kind_of_rank
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vectors import seen_from, squared
from evoleven.agent.sense.percept import EMPTY, Percept, Sightings
from evoleven.arena.engine.chance import random_bits
from evoleven.arena.engine.squad import give_kind
from evoleven.arena.engine.state import GameState
from evoleven.arena.senses.sight import reported_change
from evoleven.base.jit import kernel
from evoleven.base.lanes import bits, each_bit, lanes
from evoleven.base.records import Array, Record

EARSHOT = 50.0


class Chatter(Record):
    """What was said in the last cycle, and whom each player was heeding."""

    speakers: int  # a bit for each
    messages: Annotated[Array[int], PLAYERS]
    heeded: Annotated[Array[int], PLAYERS]


@kernel
def substitute(game: GameState, index: int, world: World) -> None:
    if world.insight.active and world.number != 1:
        give_kind(game, index, kind_of_rank(game.server, game.kinds, world.insight.kind_rank))


@kernel
def see_details(game: GameState, index: int, others: Sightings) -> None:
    """How those whose numbers were read move and stand."""
    observer, first = game.players[index], index - index % TEAM_SIZE
    for slot in each_bit(bits(lanes(others.numbered) > EMPTY)):
        other = game.players[first + slot if first + slot < PLAYERS else slot - TEAM_SIZE]
        radial, angular = reported_change(other.pos - observer.pos, other.vel - observer.vel, 1.0)
        velocity = complex(others.x[slot], others.y[slot]) * complex(radial, math.radians(angular))
        facing = seen_from(other.facing, observer.face)
        others.vx[slot], others.vy[slot] = velocity.real, velocity.imag
        others.facing_x[slot], others.facing_y[slot] = facing.real, facing.imag
        others.down[slot] = other.tackling_until > game.steps


@kernel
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


@kernel
def note_speech(index: int, world: World, chatter: Chatter) -> None:
    chatter.messages[index], chatter.heeded[index] = world.orders.message, world.orders.heed
    chatter.speakers |= (world.orders.message != 0) << index
