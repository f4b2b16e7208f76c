"""With the ball: finding the best option of each kind, and carrying one out."""

from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.dribble import SAFE, run_on, weigh_dribbles, weigh_running_on
from evoleven.agent.expert.options import (
    margin_in_doubts,
    offer,
    promising,
    receivers_of,
    weigh_clearances,
    weigh_passes,
    weigh_shots,
)
from evoleven.agent.expert.reach import expect_a_kick, shortfalls
from evoleven.agent.expert.state import DRIBBLE, HOLD, PASS, Insight, Option
from evoleven.agent.expert.touch import best_spot, safety
from evoleven.agent.expert.worth import cost_of_losing, likelihood, worth_of_having
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.physics import kick_reach
from evoleven.agent.rules.vectors import length
from evoleven.agent.skills.kicking import kick_for, kick_rate
from evoleven.agent.skills.running import RIVAL_GOAL, face
from evoleven.base.jit import inlined, kernel

EASY_CYCLES = 3  # between second thoughts in a safe dribble
ALERT_X = 32.0  # beyond which a chance may last one cycle only
IMPATIENCE = 0.01  # the share of its worth that holding loses in each cycle
CONTESTED = 0.5  # the chance of keeping a ball that a rival can kick too


@inlined
def _weigh_holding(world: World, push: float) -> float:
    """Returns the chance of still having the ball in the next cycle."""
    insight, me, ball = world.insight, world.me, world.ball
    velocity, margin = best_spot(world, push, 0j)
    touches, gap = 1, length(ball.pos + ball.vel - me.pos - me.vel)
    stays = 0.45 < gap < kick_reach(world.server, world.kind) - 0.2
    if stays and safety(world, ball.pos + ball.vel) > min(margin - 0.1, 1.0):
        velocity, touches = ball.vel, 0
    chance = likelihood(margin_in_doubts(world, margin, 0) + 0.5)
    chance *= CONTESTED if insight.race.rival == 0 and world.rival_gap < 1.1 else 1.0
    point = ball.pos + velocity
    worth = worth_of_having(world, point, shortfalls(insight.runners, point, 3.0), 3.0)
    worth *= insight.tactics.hold_worth - IMPATIENCE * insight.held_for
    worth = chance * worth - (1.0 - chance) * cost_of_losing(world, point)
    offer(insight.options[HOLD], worth, chance, velocity, touches)
    return chance


@inlined
def _choose(insight: Insight) -> Option:
    insight.best = PASS
    for kind in range(len(insight.options)):
        if insight.options[kind].worth > insight.options[insight.best].worth:
            insight.best = kind
    return insight.options[insight.best]


@kernel
def weigh_options(world: World) -> None:
    insight, rate = world.insight, kick_rate(world)
    for kind in range(len(insight.options)):
        insight.options[kind].worth = -FAR
    expect_a_kick(world)
    insight.kept = 0.0
    if world.mode == Mode.PLAY_ON and world.number != 1:
        weigh_running_on(world)
        running = _choose(insight)
        at_ease = running.worth > -FAR and running.chance > SAFE and world.ball.pos.real < ALERT_X
        if at_ease and world.steps - insight.weighed_at < EASY_CYCLES:
            return
        push, teed_up = rate * world.server.maxpower, world.steps - world.teed_up_at <= 1
        insight.kept = _weigh_holding(world, push) * (0.8 if teed_up else 0.98)
        weigh_dribbles(world, push)
    insight.weighed_at, receivers = world.steps, receivers_of(world)
    weigh_shots(world, rate, insight.kept)
    weigh_passes(world, promising(world, receivers, _choose(insight).worth), rate, insight.kept)
    if _choose(insight).worth < 0.0:
        weigh_clearances(world, receivers, rate)
        _choose(insight)


@kernel
def carry_out(world: World, kind: int) -> Command:
    """The best option of this kind, or the best of all if there is none."""
    insight = world.insight
    if not world.ball.kickable:
        return wait()
    kind = kind if insight.options[kind].worth > -FAR else insight.best
    option, rate = insight.options[kind], kick_rate(world)
    if option.worth == -FAR:
        return wait()
    insight.chosen, insight.run_until, insight.pass_until = kind, 0, 0
    if kind == DRIBBLE:
        insight.run_heading, insight.run_until = option.heading, world.steps + option.cycles
    if option.touches == 0:
        return run_on(world) if kind == DRIBBLE else face(world, RIVAL_GOAL)
    velocity = option.velocity
    if option.touches == 2:
        world.teed_up_at = world.steps
        velocity, _ = best_spot(world, rate * world.server.maxpower, velocity)
    elif kind == PASS:
        insight.receiver, insight.pass_until = option.receiver, world.steps + option.cycles
    return kick_for(world, velocity, rate)
