"""An expert's restarts: the taker waits for a good pass, and the rest find space or mark."""

from evoleven.agent.beliefs.world import World
from evoleven.agent.expert.defence import marking_place
from evoleven.agent.expert.goalie import guard
from evoleven.agent.expert.on_ball import carry_out, weigh_options
from evoleven.agent.expert.shape import run_to
from evoleven.agent.expert.support import free_spot
from evoleven.agent.rules.command import Command, move, wait
from evoleven.agent.rules.modes import Mode, is_restart
from evoleven.agent.rules.vectors import dot, resized
from evoleven.agent.sense.percept import OURS
from evoleven.agent.skills.restarts import (
    THROW_SPOT,
    is_taker,
    lawful_place,
    must_leave_ball,
    restart_command,
)
from evoleven.agent.skills.running import face, go_to
from evoleven.base.jit import kernel

LOOKING_CYCLES = 5
READY_AFTER = 20  # cycles, for mates to take their places
LAST_MOMENT = 25  # cycles before the referee would drop the ball
SAFE_ENOUGH = 0.9


@kernel
def _take_kick(world: World) -> Command:
    me, ball, insight = world.me, world.ball, world.insight
    waited = world.steps - world.mode_since
    if world.goalie_holds_ball and waited <= READY_AFTER // 2:
        side = 1.0 if me.pos.imag > 0.0 else -1.0
        spot = complex(THROW_SPOT.real + 3.0, side * THROW_SPOT.imag)
        return move(spot) if waited == READY_AFTER // 2 else wait()
    if not world.goalie_holds_ball and (not ball.kickable or ball.distance > 0.75):
        world.teed_up_at = world.steps
        power = world.server.max_dash_power if ball.distance > 2.0 else 30.0
        return go_to(world, ball.pos, 0.55, power)
    infield = complex(-50.0 if world.mode == Mode.KICK_OFF else ball.pos.real * 0.7 + 8.0, 0.0)
    if dot(me.facing, resized(infield - me.pos, 1.0)) < 0.9:
        world.teed_up_at = world.steps
        return face(world, infield)
    if waited < READY_AFTER or world.steps - world.teed_up_at < LOOKING_CYCLES or not ball.kickable:
        return wait()
    weigh_options(world)
    time_left = (world.server.drop_ball_time - LAST_MOMENT - waited) / world.server.drop_ball_time
    if insight.options[insight.best].chance < min(SAFE_ENOUGH, 2.0 * time_left):
        return wait()
    world.took_restart_at = world.steps
    return carry_out(world, insight.best)


@kernel
def play_restart(world: World) -> Command:
    mode = world.mode
    if world.number == 1 and world.goalie_holds_ball:
        return _take_kick(world)
    lining_up = mode in (Mode.BEFORE_KICK_OFF.value, Mode.GOAL.value, Mode.TIME_OVER.value)
    if lining_up or not world.ball.known:
        return restart_command(world)
    ours = is_restart(mode) and world.mode_side == OURS
    if ours and not must_leave_ball(world) and is_taker(world):
        return _take_kick(world)
    if world.number == 1:
        return guard(world)
    place = free_spot(world) if world.insight.race.ours else marking_place(world)
    return run_to(world, lawful_place(world, place), False)
