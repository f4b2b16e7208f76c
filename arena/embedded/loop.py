"""A match between two tables, with all 22 minds inside one compiled loop.

A cycle is `begin_cycle` and then `end_cycle`. Between them, players who ask can be answered.
"""

from typing import Annotated, Any

import numpy as np

from evoleven.agent.beliefs.world import NOT_CONSULTED, World, equip
from evoleven.agent.mind.hooks import think_at
from evoleven.agent.mind.playbook import Playbook
from evoleven.agent.mind.table import MAX_CELLS
from evoleven.agent.mind.think import rest, wakes
from evoleven.agent.rules.command import Verb, is_veer
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import PLAYERS, ROLES, TEAM_SIZE
from evoleven.agent.sense.percept import Percept
from evoleven.agent.team.scouting import kind_of_rank
from evoleven.arena.chronicle import Chronicle, follow_game
from evoleven.arena.embedded.snapshot import take_snapshot
from evoleven.arena.engine import actions
from evoleven.arena.engine.chance import random_bits
from evoleven.arena.engine.clock import kick_off
from evoleven.arena.engine.collisions import survey
from evoleven.arena.engine.squad import assign_kinds, give_kind, join, set_up
from evoleven.arena.engine.state import GameState
from evoleven.arena.engine.step import forget_events, step
from evoleven.arena.senses.hearing import Chatter, hear, note_speech, start_talking
from evoleven.arena.senses.percepts import sense
from evoleven.arena.senses.players import Motion, note_motion, see_motion, see_players
from evoleven.arena.senses.sight import sees_now
from evoleven.arena.tally import Tally, add_frame
from evoleven.base.jit import entry_point, inlined, kernel
from evoleven.base.lanes import each_bit
from evoleven.base.records import Array, Record

# Enough for everyone to line up and look at the ball. The server's longer wait adds nothing.
LINE_UP_CYCLES = 12
EVERYONE = (1 << PLAYERS) - 1


class Match(Record):
    worlds: Annotated[Array[World], PLAYERS]
    percepts: Annotated[Array[Percept], PLAYERS]
    motion: Motion
    game: GameState
    think: int  # its address
    tally: Tally
    awake: int  # a bit for each player who has thought in this cycle
    asking: int  # and for each who waits for a command from outside
    lining_up_for: int
    waiting: int  # players in the queue
    queue: Annotated[Array[int], PLAYERS]
    chatter: Chatter
    chronicle: Chronicle


class Side(Record):
    playbook: Playbook
    visits: Annotated[Array[np.int32], len(ROLES) * MAX_CELLS]


@kernel
def take_the_field(match: Match) -> None:
    game = match.game
    set_up(game)
    for index in range(PLAYERS):
        join(game, index, index % TEAM_SIZE == 0)
    assign_kinds(game)
    survey(game)
    for index in range(PLAYERS):
        world = match.worlds[index]
        if world.budget.talks and world.number != 1:
            give_kind(game, index, kind_of_rank(game.server, game.kinds, world.kind_rank))
        equip(world, game.server, game.players[index].kind)


@inlined
def _carry_out_alone(game: GameState, index: int, world: World) -> bool:
    """Carry out the orders that affect nobody else. Returns whether any are left."""
    player, orders = game.players[index], world.orders
    if is_veer(orders):
        actions.veer(game, player, orders.power, orders.place.real)
    elif orders.verb == Verb.DASH:
        actions.dash(game, player, orders.power, orders.angle)
    elif orders.verb == Verb.TURN:
        actions.turn(game, player, orders.angle)
    if orders.neck_turn != 0.0:
        actions.turn_neck(game, player, orders.neck_turn)
    if orders.view_width != player.view_width:
        actions.change_view(player, orders.view_width)
    return orders.verb > Verb.TURN


@kernel
def _carry_out_shared(match: Match) -> None:
    """The server reads its clients in a shuffled order, which decides who gets to the ball."""
    game, waiting, match.waiting = match.game, match.waiting, 0
    for left in range(waiting, 0, -1):
        pick = random_bits(game) % left
        index, match.queue[pick] = match.queue[pick], match.queue[left - 1]
        orders = match.worlds[index].orders
        if orders.verb == Verb.KICK:
            actions.kick(game, index, orders.power, orders.angle)
        elif orders.verb == Verb.CATCH:
            actions.catch(game, index, orders.angle)
        elif orders.verb == Verb.TACKLE:
            actions.tackle(game, index, orders.angle, orders.power != 0.0)
        else:
            actions.move(game, index, orders.place)


@inlined
def _wake(match: Match, players: int) -> tuple[int, int]:
    """A bit for each player who has something to think about, and for each who sees."""
    game, awake, seeing = match.game, 0, 0
    for index in range(PLAYERS):
        if not players >> index & 1:
            continue
        player, world = game.players[index], match.worlds[index]
        saw, side = sees_now(player), game.mode_side * player.side
        woken = player.present & wakes(world, saw, game.mode, side, 0)
        awake, seeing = awake | woken << index, seeing | saw << index
    # Only a pass that is called can wake a listener, so other talk need not be heard yet.
    for index in each_bit(match.chatter.called):
        awake |= game.players[index].present << index
    return awake, seeing


@inlined
def perceive(match: Match, index: int, saw: bool) -> None:
    """Fill the percept with all that the player will attend to."""
    game, percept, world = match.game, match.percepts[index], match.worlds[index]
    sense(game, index, saw, percept)
    hear(game, index, match.chatter, percept)
    if game.mode != world.mode:
        goals = game.left_goals, game.right_goals
        percept.goals_for, percept.goals_against = goals if index < TEAM_SIZE else goals[::-1]
    if saw and world.studies:
        see_players(game, index, percept.others)
        if world.budget.reads_motion:
            see_motion(game, index, match.motion, percept.others)


@inlined
def think_for(match: Match, sides: Any, players: int) -> int:
    """Returns those who ask."""
    think, asking = think_at(match.think), 0
    for side in range(2):
        team = players & (1 << TEAM_SIZE) - 1 << side * TEAM_SIZE
        if team:
            asking |= think(match.worlds[:], match.percepts[:], sides[side].playbook, team)
    return asking


@kernel
def begin_cycle(match: Match, sides: Any, players: int) -> tuple[int, int]:
    """Of `players`, a bit for each: those who have thought, and those of them who ask."""
    if match.lining_up_for == LINE_UP_CYCLES:
        kick_off(match.game)
    awake, seeing = _wake(match, players)
    if match.worlds[0].budget.reads_motion or match.worlds[TEAM_SIZE].budget.reads_motion:
        note_motion(match.game, match.motion)
    for index in each_bit(~awake & players):
        rest(match.worlds[index], seeing >> index & 1 == 1)
    for index in each_bit(awake):
        perceive(match, index, seeing >> index & 1 == 1)
    return awake, think_for(match, sides, awake)


@inlined
def _count_visits(match: Match, first: int, side: Side) -> None:
    for index in range(first, first + TEAM_SIZE):
        world = match.worlds[index]
        if match.game.players[index].present and world.cell != NOT_CONSULTED:
            side.visits[world.role * side.playbook.cells + world.cell] += 1


@inlined
def end_cycle(match: Match, sides: Any, awake: int) -> None:
    game = match.game
    start_talking(match.chatter)
    for index in each_bit(awake):
        note_speech(index, match.worlds[index].orders, match.chatter)
    _count_visits(match, 0, sides[0])
    _count_visits(match, TEAM_SIZE, sides[1])
    for index in range(PLAYERS):
        if game.players[index].present and _carry_out_alone(game, index, match.worlds[index]):
            match.queue[match.waiting] = index
            match.waiting += 1
    forget_events(game)
    anyone_tried = match.waiting > 0
    if anyone_tried:
        _carry_out_shared(match)
    step(game)
    if game.mode == Mode.BEFORE_KICK_OFF:
        match.lining_up_for += 1
    elif not game.shoot_out.end:
        match.lining_up_for = 0
        add_frame(match.tally, game.time, game.ball.pos, game.x, game.y, game.sides)
        if match.chronicle.wanted:
            follow_game(match.chronicle, game, anyone_tried)


@entry_point
def play_on(matches: Any, sides: Any, snapshots: Any) -> int:
    """Play `matches[0]` to its end or, if there are `snapshots` to fill, until they are full.

    It also stops if players are `asking`, and goes on once they have their orders.
    Returns how many cycles were played. Records travel in arrays, which Numba unboxes faster.
    """
    match, cycles = matches[0], 0
    if match.game.steps == 0 and not match.asking:
        take_the_field(match)
    while match.game.mode != Mode.TIME_OVER and not 0 < len(snapshots) == cycles:
        if match.asking:
            match.asking = think_for(match, sides, match.asking)
        else:
            match.awake, match.asking = begin_cycle(match, sides, EVERYONE)
        if match.asking:
            break
        end_cycle(match, sides, match.awake)
        if len(snapshots):
            take_snapshot(match, snapshots[cycles])
        cycles += 1
    return cycles
