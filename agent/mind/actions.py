"""From an action's number to the skill that does it."""

from evoleven.agent.beliefs.world import DRIBBLE, PASS, SHOT, World
from evoleven.agent.mind.hooks import action_hook_at
from evoleven.agent.mind.table import FIRST_USER_SKILL, Action, FinerAction
from evoleven.agent.rules.command import Command
from evoleven.agent.rules.modes import Mode, is_shoot_out
from evoleven.agent.skills import on_ball
from evoleven.agent.skills.defence import block, go_in
from evoleven.agent.skills.dribble import win_ball
from evoleven.agent.skills.goalie import guard, keep_goal
from evoleven.agent.skills.marking import mark
from evoleven.agent.skills.off_ball import go_back, intercept
from evoleven.agent.skills.penalties import play_penalty
from evoleven.agent.skills.restarts import must_leave_ball, play_restart
from evoleven.agent.skills.running import look_around, look_for_ball, search
from evoleven.agent.skills.shape import hold_shape
from evoleven.agent.skills.support import find_space
from evoleven.base.jit import inlined, kernel


@inlined
def _paper_action(world: World, action: int) -> Command:
    if action == Action.GO_BACK:
        return go_back(world)
    if action == Action.INTERCEPT:
        return intercept(world)
    if action == Action.LOOK_FOR_BALL:
        return look_for_ball(world)
    if action == Action.LOOK_AROUND:
        return look_around(world)
    if action == Action.SHOOT:
        return on_ball.shoot(world)
    if action == Action.PASS_CLOSEST:
        return on_ball.pass_closest(world)
    if action == Action.PASS_FARTHEST:
        return on_ball.pass_farthest(world)
    return on_ball.kick_out(world) if action == Action.KICK_OUT else on_ball.drive(world)


@inlined
def _finer_action(world: World, action: int) -> Command:
    if action == FinerAction.FIND_SPACE:
        return find_space(world)
    if action == FinerAction.MARK:
        return mark(world)
    if action == FinerAction.BEST_PLAY:
        return on_ball.best_play(world)
    if action == FinerAction.WIN_BALL:
        return win_ball(world)
    if action == FinerAction.BLOCK:
        return block(world)
    if action == FinerAction.TACKLE:
        return go_in(world)
    if action == FinerAction.HOLD_SHAPE:
        return hold_shape(world)
    if action == FinerAction.SEARCH:
        return search(world)
    if action == FinerAction.BEST_SHOT:
        return on_ball.best_of_kind(world, SHOT)
    return on_ball.best_of_kind(world, PASS if action == FinerAction.BEST_PASS else DRIBBLE)


@inlined
def perform(world: World, skill: int, action_hook: int) -> Command:
    if skill <= Action.DRIVE:
        return _paper_action(world, skill)
    if skill < FIRST_USER_SKILL:
        return _finer_action(world, skill)
    return action_hook_at(action_hook)(world, skill - FIRST_USER_SKILL)


@inlined
def is_hand_coded(world: World) -> bool:
    """Whether the table has no say: the goalie, restarts, and a taker who must leave the ball."""
    return world.mode != Mode.PLAY_ON or world.number == 1 or must_leave_ball(world)


@kernel
def hand_coded_command(world: World) -> Command:
    if world.mode != Mode.PLAY_ON:
        return play_penalty(world) if is_shoot_out(world.mode) else play_restart(world)
    if not world.ball.known:
        return search(world)
    if world.number != 1:
        return hold_shape(world)
    return guard(world) if must_leave_ball(world) else keep_goal(world)
