"""One cycle of a player's thought: percept, memory, features, table, skill, orders.

The UDP client and the embedded match both call this, and nothing else decides anything.
"""

from collections.abc import Callable

from evoleven.agent.beliefs.crowd import offside_line, remember_players, size_up_crowd, wants_crowd
from evoleven.agent.beliefs.memory import track_self_and_ball
from evoleven.agent.beliefs.positioning import required_place
from evoleven.agent.beliefs.world import NOT_CONSULTED, World
from evoleven.agent.mind.features import paper_cell
from evoleven.agent.mind.playbook import Playbook
from evoleven.agent.mind.table import Action
from evoleven.agent.rules.command import Command
from evoleven.agent.rules.modes import Mode
from evoleven.agent.sense.percept import Percept, Sightings
from evoleven.agent.skills.gaze import direct_gaze
from evoleven.agent.skills.goalie import guard_goal, keep_goal
from evoleven.agent.skills.kicking import drive, kick_out, shoot
from evoleven.agent.skills.passing import pass_closest, pass_farthest
from evoleven.agent.skills.restarts import must_leave_ball, restart_command
from evoleven.agent.skills.running import (
    go_back,
    intercept,
    look_around,
    look_for_ball,
)
from evoleven.base.jit import inlined, kernel

FeatureHook = Callable[[World], int]
ActionHook = Callable[[World, int], Command]

PAPER_ACTIONS = len(Action)
ONSIDE_MARGIN = 1.5
ONSIDE_WATCH = 5.0  # metres short of the halfway line


@inlined
def rests(world: World, saw: bool, mode: int, mode_side: int) -> bool:
    """Let the cycle pass with the last orders repeated, if there is nothing to think about."""
    if saw or not world.resting or mode != world.mode or mode_side != world.mode_side:
        return False
    world.steps += 1
    world.orders.neck_turn = 0.0
    return True


@inlined
def study_crowd(world: World, others: Sightings) -> None:
    remember_players(world, others)
    size_up_crowd(world)
    world.onside_x = offside_line(world) if world.home.real > -ONSIDE_WATCH else 0.0


@inlined
def find_home(world: World, playbook: Playbook) -> None:
    if world.saw_at == world.steps and world.ball.known:
        ball = world.ball.pos
        home = required_place(playbook.positioning, world.number - 1, ball)
        world.home = complex(
            min(home.real, max(world.onside_x, ball.real) - ONSIDE_MARGIN), home.imag
        )


@inlined
def observe(world: World, percept: Percept, playbook: Playbook) -> None:
    """Bring the player's beliefs up to date."""
    track_self_and_ball(world, percept)
    if wants_crowd(world):
        study_crowd(world, percept.others)
    find_home(world, playbook)


@inlined
def order(world: World, command: Command) -> None:
    orders = world.orders
    orders.verb, orders.power, orders.angle, orders.place = command


@inlined
def obey(world: World, command: Command) -> None:
    """Make `command` this cycle's orders, and add the head's."""
    order(world, command)
    direct_gaze(world)


@inlined
def perform(world: World, action: int, action_hook: ActionHook) -> Command:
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
def consult_table(world: World, playbook: Playbook, feature_hook: FeatureHook) -> int:
    """The action. `world.cell` and `world.action` then say what the table chose."""
    world.cell = paper_cell(world, playbook.with_ball_place)
    if playbook.user_cells > 1:
        world.cell = world.cell * playbook.user_cells + feature_hook(world)
    world.action = int(playbook.tables[world.role * playbook.cells + world.cell])
    return world.action


@inlined
def decide(
    world: World, playbook: Playbook, feature_hook: FeatureHook, action_hook: ActionHook
) -> Command:
    if is_hand_coded(world):
        world.cell = world.action = NOT_CONSULTED
        return hand_coded_command(world)
    return perform(world, consult_table(world, playbook, feature_hook), action_hook)


@inlined
def think(
    world: World,
    percept: Percept,
    playbook: Playbook,
    feature_hook: FeatureHook,
    action_hook: ActionHook,
) -> None:
    """Fill `world.orders`. The embedded match takes these steps for all players at once."""
    if not rests(world, percept.saw, percept.mode, percept.mode_side):
        observe(world, percept, playbook)
        obey(world, decide(world, playbook, feature_hook, action_hook))
