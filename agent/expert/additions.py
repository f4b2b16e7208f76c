"""The expert's features and actions: a module like any that a user may write."""

from evoleven.agent.beliefs.world import World
from evoleven.agent.expert import chase, defence, dribble, on_ball, state, support
from evoleven.agent.expert.gaze import search_for_ball
from evoleven.agent.expert.shape import run_to
from evoleven.agent.extend.extension import action, feature
from evoleven.agent.rules.command import Command

ATTACK, DEFEND, RACE, STOP, TACKLE = range(5)


@feature("attack", "defend", "race", "stop", "tackle")
def duty(world: World) -> int:
    race = world.insight.race
    if defence.should_tackle(world):
        return TACKLE
    if race.chasing:
        return RACE
    if race.blocker == world.number - 1:
        return STOP
    return ATTACK if race.ours else DEFEND


@action
def best_play(world: World) -> Command:
    return on_ball.carry_out(world, world.insight.best)


@action
def best_shot(world: World) -> Command:
    return on_ball.carry_out(world, state.SHOT)


@action
def best_pass(world: World) -> Command:
    return on_ball.carry_out(world, state.PASS)


@action
def best_dribble(world: World) -> Command:
    return on_ball.carry_out(world, state.DRIBBLE)


@action
def win_ball(world: World) -> Command:
    return dribble.win_ball(world)


@action
def block(world: World) -> Command:
    return defence.block(world)


@action
def mark(world: World) -> Command:
    return defence.mark(world)


@action
def tackle(world: World) -> Command:
    return defence.best_tackle(world) if defence.tackle_odds(world) > 0.0 else chase.chase(world)


@action
def find_space(world: World) -> Command:
    return support.support(world)


@action
def hold_shape(world: World) -> Command:
    return run_to(world, world.home, False)


@action
def search(world: World) -> Command:
    return search_for_ball(world)
