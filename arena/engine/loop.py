"""A match between two tables, with all 22 minds inside one compiled loop."""

from typing import Annotated, Any

import numpy as np

from agent.command import Verb
from agent.mind import ActionHook, FeatureHook, think
from agent.modes import Mode
from agent.percept import Percept
from agent.pitch import PLAYERS, TEAM_SIZE
from agent.playbook import Playbook
from agent.table import ROLES
from agent.team import MAX_CELLS
from agent.world import World
from arena.engine import actions
from arena.engine.chance import random_bits
from arena.engine.collisions import survey
from arena.engine.referee import kick_off
from arena.engine.senses import sense
from arena.engine.squad import assign_kinds, join, set_up
from arena.engine.state import Game
from arena.engine.step import forget_events, step
from arena.tally import Tally, add_frame
from evoleven_base.jit import entry_point, inlined, kernel
from evoleven_base.records import Array, Record

# Enough for everyone to line up and look at the ball. The server's longer wait adds nothing.
LINE_UP_CYCLES = 12


class Match(Record):
    game: Game
    percept: Percept
    tally: Tally
    lining_up_for: int
    waiting: int  # players in the queue
    queue: Annotated[Array[int], PLAYERS]
    worlds: Annotated[Array[World], PLAYERS]


class Side(Record):
    playbook: Playbook
    visits: Annotated[Array[np.int32], len(ROLES) * MAX_CELLS]


class Snapshot(Record):
    """The game after a step, and what each player's table chose before that step."""

    game: Game
    cells: Annotated[Array[int], PLAYERS]
    actions: Annotated[Array[int], PLAYERS]


@kernel
def _take_the_field(match: Match) -> None:
    game = match.game
    set_up(game)
    for index in range(PLAYERS):
        join(game, index, index % TEAM_SIZE == 0)
    assign_kinds(game)
    survey(game)
    for index in range(PLAYERS):
        match.worlds[index].kind = game.players[index].kind
        match.worlds[index].server = game.server


@inlined
def _carry_out_alone(game: Game, index: int, world: World) -> bool:
    """Carry out the orders that affect nobody else. Returns whether any are left."""
    player, orders = game.players[index], world.orders
    if orders.verb == Verb.DASH:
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
            actions.tackle(game, index, orders.angle, False)
        else:
            actions.move(game, index, orders.place)


@kernel
def _think_for_side(
    match: Match, first: int, side: Side, feature_hook: FeatureHook, action_hook: ActionHook
) -> None:
    game = match.game
    for index in range(first, first + TEAM_SIZE):
        if not game.players[index].present:
            continue
        world = match.worlds[index]
        sense(game, index, match.percept)
        think(world, match.percept, side.playbook, feature_hook, action_hook)
        if world.cell >= 0:
            side.visits[world.role * side.playbook.cells + world.cell] += 1
        if _carry_out_alone(game, index, world):
            match.queue[match.waiting] = index
            match.waiting += 1


@inlined
def _finish_cycle(match: Match) -> None:
    game = match.game
    forget_events(game)
    if match.waiting:
        _carry_out_shared(match)
    step(game)
    if game.mode == Mode.BEFORE_KICK_OFF:
        match.lining_up_for += 1
    else:
        match.lining_up_for = 0
        add_frame(match.tally, game.time, game.ball.pos, game.x, game.y, game.sides)


@entry_point
def play_on(
    matches: Any,
    sides: Any,
    snapshots: Any,
    left_features: FeatureHook,
    left_actions: ActionHook,
    right_features: FeatureHook,
    right_actions: ActionHook,
) -> int:
    """Play `matches[0]` to its end or, if there are `snapshots` to fill, until they are full.

    Returns how many cycles were played. Records travel in arrays, which Numba unboxes faster.
    """
    match, cycles = matches[0], 0
    if match.game.steps == 0:
        _take_the_field(match)
    while match.game.mode != Mode.TIME_OVER and not 0 < len(snapshots) == cycles:
        if match.lining_up_for == LINE_UP_CYCLES:
            kick_off(match.game)
        _think_for_side(match, 0, sides[0], left_features, left_actions)
        _think_for_side(match, TEAM_SIZE, sides[1], right_features, right_actions)
        _finish_cycle(match)
        if len(snapshots):
            snapshot = snapshots[cycles]
            snapshot.game = match.game
            for index in range(PLAYERS):
                snapshot.cells[index] = match.worlds[index].cell
                snapshot.actions[index] = match.worlds[index].action
        cycles += 1
    return cycles
