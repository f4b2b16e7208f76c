"""Weighing the ways to keep the ball: dribbles, and shielding it.

A dribble is a touch, perhaps a turn, and some dashes that meet the ball again. Each heading is
tried with longer and longer runs until rivals leave no hope. Once a dribble is under way, running
on without another touch is an option too.
"""

from typing import NamedTuple

from evoleven.agent.beliefs.reach import Runners, expect_a_kick, rivals_least, shortfalls
from evoleven.agent.beliefs.world import DRIBBLE, FAR, HOLD, World, ball_after
from evoleven.agent.beliefs.worth import expected_worth, likelihood, worth_of_having
from evoleven.agent.rules.command import Command, dash
from evoleven.agent.rules.physics import kick_reach
from evoleven.agent.rules.vectors import direction, dot, length, seen_from, squared, unit
from evoleven.agent.skills.chase import chase
from evoleven.agent.skills.options import HOPELESS, margin_in_doubts, offer
from evoleven.agent.skills.running import (
    RIVAL_GOAL,
    affordable_power,
    steer,
    thrust,
    veer_push,
    widest_turn,
    widest_veer,
)
from evoleven.agent.skills.touch import best_spot, inside, safety
from evoleven.base.jit import inlined, kernel

ALIGNED = 0.985  # a cosine
RUN_LENGTHS = (0.25, 0.5, 1.0, 1.75, 3.0)  # in dashes, times the team's `drive_cycles`
STAMINA_A_DASH = 60.0
SHORT_RUN = 2  # dashes
UNDER_THE_FEET_FOR = 4  # cycles, after which the ball has drawn away

# Metres
SHIELDING_WITHIN = 4.0  # from a rival
CLEAR_OF_BODY = 0.5
BALL_AHEAD = 0.45  # and as much aside, when the run ends
SURE_REACH = 0.15  # inside the reach
LINE_DOUBT = 0.2
LINE_DOUBT_A_CYCLE = 0.06

# Shielding
NEAREST_REST = 0.45  # metres
REST_MARGIN = 0.2
TOUCH_GAIN = 0.1  # metres of safety for which another touch is worth it
SAFE_REST = 1.0
SHIELDING_EDGE = 0.5  # doubts
RIVAL_IN_REACH = 1.1  # metres
CONTESTED = 0.5  # the chance of keeping a ball that a rival can kick too
HOLDING_CYCLES = 3.0
IMPATIENCE = 0.01  # the share of its worth that holding loses in each cycle


class Run(NamedTuple):
    heading: complex
    idle: int  # cycles before the first dash along it
    veer: complex  # the acceleration in the last of those


@inlined
def _run_along(world: World, heading: complex, touches: int) -> Run:
    me, push = world.me, thrust(world)
    if dot(heading, me.facing) > ALIGNED:
        return Run(me.facing, touches, 0j)
    angle = direction(seen_from(heading, me.facing))
    if abs(angle) < widest_veer(world, push):
        return Run(heading, touches + 1, veer_push(world, angle, push) * me.facing)
    speed = length(me.vel) * (world.kind.player_decay if touches else 1.0)
    return Run(heading, touches + (1 if abs(angle) < widest_turn(world, speed) else 2), 0j)


@inlined
def _place_after(world: World, run: Run, cycles: int) -> complex:
    dashes = cycles - run.idle
    glided = world.me.vel * world.glide[cycles] + run.veer * world.glide[max(0, dashes + 1)]
    return world.me.pos + glided + run.heading * (thrust(world) * world.sprint[max(0, dashes)])


@kernel
def _weigh(world: World, runners: Runners, velocity: complex, run: Run, cycles: int) -> bool:
    """Whether rivals leave any hope for this dribble."""
    tactics, margin, lost_at = world.tactics, FAR, world.ball.pos
    for cycle in range(1, min(cycles, UNDER_THE_FEET_FOR)):
        ball = world.ball.pos + velocity * world.roll[cycle]
        if squared(ball - _place_after(world, run, cycle)) < CLEAR_OF_BODY**2:
            return True
    for check in range(cycles):
        # Once the ball is away it is slow, so every other cycle will do.
        cycle = min(check + 1 + max(0, check + 1 - UNDER_THE_FEET_FOR), cycles)
        ball = world.ball.pos + velocity * world.roll[cycle]
        missing = shortfalls(runners, ball, cycle + tactics.dribble_alertness)
        here = margin_in_doubts(world, rivals_least(missing), cycle)
        here = min(here, inside(ball) / (LINE_DOUBT + LINE_DOUBT_A_CYCLE * cycle))
        margin, lost_at = min(margin, here), ball if here < margin else lost_at
        if margin < HOPELESS:
            return False
        if cycle == cycles:
            break
    chance, option = likelihood(margin), world.options[DRIBBLE]
    worth = tactics.dribble_worth * worth_of_having(world, runners, ball, missing, cycles)
    touches = int(velocity != world.ball.vel)
    if offer(option, expected_worth(world, chance, worth, lost_at), chance, velocity, touches):
        option.heading, option.cycles = run.heading, cycles
    return True


@kernel
def is_on_course(world: World) -> bool:
    """Whether the dribble under way still brings the player to the ball."""
    cycles, heading = world.plan.run_until - world.steps, world.plan.run_heading
    if cycles < 1:
        return False
    end = _place_after(world, _run_along(world, heading, 0), cycles)
    miss = length(ball_after(world, cycles) - end)
    return miss < kick_reach(world.server, world.kind) - SURE_REACH


@kernel
def run_on(world: World) -> Command:
    heading, power = seen_from(world.plan.run_heading, world.me.facing), world.server.max_dash_power
    if heading.real <= ALIGNED:
        return steer(world, direction(heading), power)
    return dash(affordable_power(world, power))


@kernel
def weigh_running_on(world: World) -> None:
    if is_on_course(world):
        run, cycles = (
            _run_along(world, world.plan.run_heading, 0),
            world.plan.run_until - world.steps,
        )
        _weigh(world, expect_a_kick(world), world.ball.vel, run, cycles)


@inlined
def _weigh_heading(world: World, runners: Runners, heading: complex, push: float) -> None:
    me, ball, tried = world.me, world.ball, 0
    run = _run_along(world, heading, 1)
    breath = max(1.0, affordable_power(world, FAR) / STAMINA_A_DASH)
    # The ball keeps to the side that it is on, and so out from under the feet.
    side = 1.0 if seen_from(ball.pos - me.pos, heading).imag > 0.0 else -1.0
    for index in range(world.budget.dribble_lengths):
        share = RUN_LENGTHS[index * (len(RUN_LENGTHS) - 1) // (world.budget.dribble_lengths - 1)]
        dashes = max(tried + 1, int(share * world.settings.drive_cycles + 0.5))
        if dashes > breath:
            break
        cycles, hopeful, tried = run.idle + dashes, False, dashes
        end = _place_after(world, run, cycles)
        for aside in (side, -side):
            way = end + heading * complex(BALL_AHEAD, BALL_AHEAD * aside) - ball.pos
            velocity = way * (1.0 / world.roll[cycles])
            if squared(velocity - ball.vel) < push * push:
                hopeful |= _weigh(world, runners, velocity, run, cycles)
            if dashes > SHORT_RUN or world.rival_gap > SHIELDING_WITHIN:
                break
        if not hopeful and dashes > 1:
            break


@kernel
def weigh_dribbles(world: World, push: float) -> None:
    """Forwards first, and backwards only if that is not safe."""
    runners, to_goal = expect_a_kick(world), RIVAL_GOAL - world.me.pos
    for backwards in (False, True):
        for index in range(world.budget.dribble_headings):
            heading = world.me.facing * unit(index * (360 / world.budget.dribble_headings))
            if (dot(heading, to_goal) < 0.0) == backwards:
                _weigh_heading(world, runners, heading, push)
        if world.options[DRIBBLE].chance > world.budget.easy_chance:
            break


@kernel
def weigh_holding(world: World, push: float) -> None:
    me, ball, runners = world.me, world.ball, expect_a_kick(world)
    velocity, margin = best_spot(world, push, 0j)
    touches, gap = 1, length(ball.pos + ball.vel - me.pos - me.vel)
    stays = NEAREST_REST < gap < kick_reach(world.server, world.kind) - REST_MARGIN
    if stays and safety(world, runners, ball.pos + ball.vel) > min(margin - TOUCH_GAIN, SAFE_REST):
        velocity, touches = ball.vel, 0
    chance = likelihood(margin_in_doubts(world, margin, 0) + SHIELDING_EDGE)
    chance *= CONTESTED if world.race.rival == 0 and world.rival_gap < RIVAL_IN_REACH else 1.0
    point = ball.pos + velocity
    missing = shortfalls(runners, point, HOLDING_CYCLES)
    worth = worth_of_having(world, runners, point, missing, HOLDING_CYCLES)
    worth *= world.tactics.hold_worth - IMPATIENCE * world.plan.held_for
    worth = expected_worth(world, chance, worth, point)
    offer(world.options[HOLD], worth, chance, velocity, touches)


@kernel
def win_ball(world: World) -> Command:
    """Keep to a dribble that no rival can spoil, or else get to the ball soonest."""
    left = world.plan.run_until - world.steps
    if left > 1 and world.race.rival > left and is_on_course(world):
        return run_on(world)
    return chase(world)
