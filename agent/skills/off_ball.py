"""The table's two ways to play without the ball."""

from evoleven.agent.beliefs.world import World
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.skills.defence import best_tackle, block, should_tackle
from evoleven.agent.skills.dribble import win_ball
from evoleven.agent.skills.marking import mark
from evoleven.agent.skills.support import find_space
from evoleven.base.jit import inlined, kernel


@inlined
def go_back(world: World) -> Command:
    """Near the formation's place, find space in attack and mark in defence."""
    return find_space(world) if world.race.ours else mark(world)


@kernel
def intercept(world: World) -> Command:
    """Race for the ball, block its holder or tackle. Waits with the ball, or if it is lost."""
    if world.ball.kickable or not world.ball.known:
        return wait()
    if should_tackle(world):
        return best_tackle(world)
    return win_ball(world) if world.race.chasing else block(world)
