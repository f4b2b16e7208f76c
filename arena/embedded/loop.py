"""A match between two tables, with all 22 minds inside one compiled loop."""

from typing import Annotated, Any

import numpy as np

from evoleven.agent.beliefs.crowd import wants_crowd
from evoleven.agent.beliefs.memory import track_self_and_ball
from evoleven.agent.beliefs.world import NOT_CONSULTED, World
from evoleven.agent.mind.hooks import action_hook_at, feature_hook_at, mind_hook_at
from evoleven.agent.mind.playbook import Playbook
from evoleven.agent.mind.table import ROLES
from evoleven.agent.mind.think import decide, find_home, order, rests, study_crowd
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.sense.percept import Percept, Sightings
from evoleven.agent.skills.gaze import direct_gaze
from evoleven.agent.team.team import MAX_CELLS
from evoleven.arena.engine import actions
from evoleven.arena.engine.chance import random_bits
from evoleven.arena.engine.clock import kick_off
from evoleven.arena.engine.collisions import survey
from evoleven.arena.engine.squad import assign_kinds, join, set_up
from evoleven.arena.engine.state import GameState
from evoleven.arena.engine.step import forget_events, step
from evoleven.arena.senses.experts import Chatter, hear, note_speech, see_details, substitute
from evoleven.arena.senses.percepts import see_players, sense
from evoleven.arena.senses.sight import sees_now
from evoleven.arena.tally import Tally, add_frame
from evoleven.base.jit import entry_point, inlined, kernel
from evoleven.base.lanes import each_bit
from evoleven.base.records import Array, Record

# Enough for everyone to line up and look at the ball. The server's longer wait adds nothing.
LINE_UP_CYCLES = 12


class Match(Record):
    game: GameState
    sightings: Sightings
    tally: Tally
    lining_up_for: int
    waiting: int  # players in the queue
    queue: Annotated[Array[int], PLAYERS]
    percepts: Annotated[Array[Percept], PLAYERS]
    worlds: Annotated[Array[World], PLAYERS]
    chatter: Chatter


class Side(Record):
    feature_hook: int  # addresses
    action_hook: int
    mind_hook: int  # 0 for the plain mind
    playbook: Playbook
    visits: Annotated[Array[np.int32], len(ROLES) * MAX_CELLS]


class Snapshot(Record):
    """The game after a step, and what each player's table chose before that step."""

    game: GameState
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
        substitute(game, index, match.worlds[index])
        match.worlds[index].kind = game.players[index].kind
        match.worlds[index].server = game.server


@inlined
def _carry_out_alone(game: GameState, index: int, world: World) -> bool:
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


@inlined
def _wake(match: Match) -> int:
    """A bit for each player who has something to think about."""
    game, awake = match.game, 0
    for index in range(PLAYERS):
        player = game.players[index]
        saw = match.percepts[index].saw = sees_now(player)
        resting = rests(match.worlds[index], saw, game.mode, game.mode_side * player.side)
        awake |= (player.present and not resting) << index
    return awake


@kernel
def _think_for_experts(match: Match, sides: Any, experts: int) -> None:
    game, chatter = match.game, match.chatter
    for index in each_bit(experts):
        percept, side = match.percepts[index], sides[index // TEAM_SIZE]
        hear(game, index, chatter, percept)
        if percept.saw and match.worlds[index].insight.studies:
            see_players(game, index, percept.others)
            see_details(game, index, percept.others)
        think = mind_hook_at(side.mind_hook)
        think(match.worlds[index], percept, side.playbook, side.feature_hook, side.action_hook)
    chatter.speakers = 0
    for index in each_bit(experts):
        note_speech(index, match.worlds[index], chatter)


@kernel
def _think_for_all(match: Match, sides: Any) -> None:
    """`think`, a step at a time, so that the processor overlaps players' work."""
    game, worlds, awake = match.game, match.worlds, _wake(match)
    for index in each_bit(awake):
        sense(game, index, match.percepts[index])
    one_team = (1 << TEAM_SIZE) - 1
    experts = (
        one_team * (sides[0].mind_hook != 0) | one_team * (sides[1].mind_hook != 0) << TEAM_SIZE
    )
    if experts:
        _think_for_experts(match, sides, awake & experts)
        awake &= ~experts
    for index in each_bit(awake):
        track_self_and_ball(worlds[index], match.percepts[index])
    for index in each_bit(awake):
        if wants_crowd(worlds[index]):
            see_players(game, index, match.sightings)
            study_crowd(worlds[index], match.sightings)
    for index in each_bit(awake):
        find_home(worlds[index], sides[index // TEAM_SIZE].playbook)
    for index in each_bit(awake):
        world, side = worlds[index], sides[index // TEAM_SIZE]
        features, user_actions = (
            feature_hook_at(side.feature_hook),
            action_hook_at(side.action_hook),
        )
        order(world, decide(world, side.playbook, features, user_actions))
    for index in each_bit(awake):
        direct_gaze(worlds[index])


@inlined
def _count_visits(match: Match, first: int, side: Side) -> None:
    for index in range(first, first + TEAM_SIZE):
        world = match.worlds[index]
        if world.cell != NOT_CONSULTED and match.game.players[index].present:
            side.visits[world.role * side.playbook.cells + world.cell] += 1


@inlined
def _finish_cycle(match: Match) -> None:
    game = match.game
    for index in range(PLAYERS):
        if game.players[index].present and _carry_out_alone(game, index, match.worlds[index]):
            match.queue[match.waiting] = index
            match.waiting += 1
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
def play_on(matches: Any, sides: Any, snapshots: Any) -> int:
    """Play `matches[0]` to its end or, if there are `snapshots` to fill, until they are full.

    Returns how many cycles were played. Records travel in arrays, which Numba unboxes faster.
    """
    match, cycles = matches[0], 0
    if match.game.steps == 0:
        _take_the_field(match)
    while match.game.mode != Mode.TIME_OVER and not 0 < len(snapshots) == cycles:
        if match.lining_up_for == LINE_UP_CYCLES:
            kick_off(match.game)
        _think_for_all(match, sides)
        _count_visits(match, 0, sides[0])
        _count_visits(match, TEAM_SIZE, sides[1])
        _finish_cycle(match)
        if len(snapshots):
            snapshot = snapshots[cycles]
            snapshot.game = match.game
            for index in range(PLAYERS):
                snapshot.cells[index] = match.worlds[index].cell
                snapshot.actions[index] = match.worlds[index].action
        cycles += 1
    return cycles
