"""One cycle of a player's thought: percept, memory, features, table, skill, orders.

The UDP client and the embedded match both call this, and nothing else decides anything.
"""

from collections.abc import Callable

from agent.command import Command, Verb
from agent.crowd import offside_line
from agent.features import paper_cell
from agent.goalie import guard_goal, keep_goal
from agent.memory import update_beliefs
from agent.modes import Mode
from agent.percept import Percept
from agent.playbook import Playbook
from agent.positioning import required_place
from agent.restarts import must_leave_ball, restart_command
from agent.skills.gaze import NORMAL_WITHIN, direct_gaze
from agent.skills.kicking import drive, kick_out, shoot
from agent.skills.passing import pass_closest, pass_farthest
from agent.skills.running import (
    affordable_power,
    go_back,
    intercept,
    look_around,
    look_for_ball,
)
from agent.table import Action
from agent.world import NOT_CONSULTED, World
from evoleven_base.jit import inlined, kernel

FeatureHook = Callable[[World], int]
ActionHook = Callable[[World, int], Command]

PAPER_ACTIONS = len(Action)
ONSIDE_MARGIN = 1.5


@inlined
def observe(world: World, percept: Percept, playbook: Playbook) -> None:
    """Bring the player's beliefs up to date."""
    update_beliefs(world, percept)
    if percept.saw and world.ball.known:
        home = required_place(playbook.positioning, world.number - 1, world.ball.pos)
        if home.real > max(0.0, world.ball.pos.real) - ONSIDE_MARGIN:
            home = complex(min(home.real, offside_line(world) - ONSIDE_MARGIN), home.imag)
        world.home = home


@inlined
def obey(world: World, command: Command) -> None:
    """Make `command` this cycle's orders, and add the head's."""
    orders = world.orders
    orders.verb, orders.power, orders.angle, orders.place = command
    direct_gaze(world)


@inlined
def _perform(world: World, action: int, action_hook: ActionHook) -> Command:
    if action == Action.GO_BACK:
        return go_back(world)
    if action == Action.INTERCEPT:
        return intercept(world)
    if action == Action.LOOK_FOR_BALL:
        return look_for_ball(world)
    if action == Action.LOOK_AROUND:
        return look_around(world)
    if action == Action.SHOOT:
        return shoot(world)
    if action == Action.PASS_CLOSEST:
        return pass_closest(world)
    if action == Action.PASS_FARTHEST:
        return pass_farthest(world)
    if action == Action.KICK_OUT:
        return kick_out(world)
    if action == Action.DRIVE:
        return drive(world)
    return action_hook(world, action - PAPER_ACTIONS)


@inlined
def is_hand_coded(world: World) -> bool:
    """Whether the table has no say: the goalie, restarts, and a taker who must leave the ball."""
    return world.mode != Mode.PLAY_ON or world.number == 1 or must_leave_ball(world)


@kernel
def hand_coded_command(world: World) -> Command:
    if world.mode != Mode.PLAY_ON:
        return restart_command(world)
    if world.number != 1:
        return go_back(world)
    return guard_goal(world) if must_leave_ball(world) else keep_goal(world)


@inlined
def _nothing_new(world: World) -> bool:
    """Far from the ball and between sights, a player goes on running or waiting."""
    verb = world.orders.verb
    steady = verb == Verb.WAIT or (verb == Verb.DASH and world.orders.angle == 0.0)
    uninformed = world.saw_at != world.steps and world.mode_since != world.steps
    return steady and uninformed and world.ball.distance > NORMAL_WITHIN


@inlined
def think(
    world: World,
    percept: Percept,
    playbook: Playbook,
    feature_hook: FeatureHook,
    action_hook: ActionHook,
) -> None:
    """Fill `world.orders`. `world.cell` and `world.action` say what the table chose."""
    observe(world, percept, playbook)
    if _nothing_new(world):
        world.orders.power = affordable_power(world, world.orders.power)
        direct_gaze(world)
        return
    if is_hand_coded(world):
        world.cell = world.action = NOT_CONSULTED
        command = hand_coded_command(world)
    else:
        world.cell = paper_cell(world, playbook.with_ball_place)
        if playbook.user_cells > 1:
            world.cell = world.cell * playbook.user_cells + feature_hook(world)
        world.action = int(playbook.tables[world.role * playbook.cells + world.cell])
        command = _perform(world, world.action, action_hook)
    obey(world, command)
