"""Weighing shots, at targets spread across the goal."""

from evoleven.agent.beliefs.reach import Runners, expect_a_kick, rivals_least, shortfalls
from evoleven.agent.beliefs.world import FAR, SHOT, World
from evoleven.agent.beliefs.worth import expected_worth, likelihood
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.agent.rules.vectors import length, resized
from evoleven.agent.skills.options import (
    HOPELESS,
    TWO_TOUCH_SPEED,
    margin_in_doubts,
    offer,
)
from evoleven.agent.skills.running import RIVAL_GOAL
from evoleven.agent.skills.touch import fastest_kick
from evoleven.base.jit import inlined, kernel

# Metres
SHOT_RANGE = 25.0
INSIDE_THE_POST = 0.4
OVER_THE_LINE = 0.1
SPREAD_A_METRE = 0.02

LONGEST_RUN = 24  # cycles
WORTH_A_TOUCH = 0.15  # metres a cycle


@inlined
def _weigh_shot(
    world: World, runners: Runners, target: complex, speed: float, touches: int
) -> None:
    path, tactics = target - world.ball.pos, world.tactics
    velocity, margin = resized(path, speed), FAR
    lead = (touches - 1) * tactics.second_touch_cost
    for cycles in range(1, LONGEST_RUN):
        pos = world.ball.pos + velocity * world.roll[cycles]
        if pos.real > HALF_LENGTH + OVER_THE_LINE:
            break
        missing = rivals_least(shortfalls(runners, pos, cycles + lead))
        margin = min(margin, margin_in_doubts(world, missing, cycles))
        if margin < 2.0 * HOPELESS:
            return
    if pos.real < HALF_LENGTH:
        return
    distance = length(path) + 1e-6
    from_post = (world.server.goal_width / 2 - abs(target.imag)) * path.real / distance
    on_target = likelihood((from_post - OVER_THE_LINE) / (SPREAD_A_METRE * distance))
    chance = likelihood(margin) * on_target * (world.plan.kept if touches > 1 else 1.0)
    worth = expected_worth(world, chance, tactics.shot_worth, target)
    offer(world.options[SHOT], worth, chance, velocity, touches)


@kernel
def weigh_shots(world: World, push: float) -> None:
    if length(RIVAL_GOAL - world.ball.pos) > SHOT_RANGE or world.mode == Mode.INDIRECT_FREE_KICK:
        return
    runners, edge = expect_a_kick(world), world.server.goal_width / 2 - INSIDE_THE_POST
    for index in range(world.budget.shot_targets):
        target = complex(HALF_LENGTH, edge * (2 * index / (world.budget.shot_targets - 1) - 1))
        fastest = fastest_kick(world, resized(target - world.ball.pos, 1.0), push)
        too_weak = world.plan.kept > 0.0 and fastest < TWO_TOUCH_SPEED - WORTH_A_TOUCH
        for touches in range(1, 2 + too_weak):
            _weigh_shot(
                world, runners, target, TWO_TOUCH_SPEED if touches > 1 else fastest, touches
            )
