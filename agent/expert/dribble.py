"""Weighing dribbles: a touch, perhaps a turn, and some dashes to meet the ball again."""

from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.chase import chase, thrust
from evoleven.agent.expert.options import HOPELESS, margin_in_doubts, offer
from evoleven.agent.expert.reach import rivals_least, shortfalls
from evoleven.agent.expert.state import DRIBBLE
from evoleven.agent.expert.touch import inside
from evoleven.agent.expert.worth import cost_of_losing, likelihood, worth_of_having
from evoleven.agent.rules.command import Command, dash
from evoleven.agent.rules.physics import kick_reach, rolled, turn_inertia
from evoleven.agent.rules.vectors import direction, dot, length, seen_from, squared, unit
from evoleven.agent.skills.running import RIVAL_GOAL, affordable_power, turn_by
from evoleven.base.jit import inlined, kernel

HEADINGS = 14
SAFE = 0.97  # a chance
SHIELDING_WITHIN = 4.0  # metres from a rival
ALIGNED = 0.985  # a cosine
CLEAR_OF_BODY = 0.5
STAMINA_A_DASH = 60.0


@inlined
def _turns(world: World, heading: complex, speed: float) -> int:
    if dot(heading, world.me.facing) > ALIGNED:
        return 0
    widest = world.server.maxmoment / turn_inertia(world.kind, speed)
    return 1 if abs(direction(seen_from(heading, world.me.facing))) < widest else 2


@kernel
def _place_after(world: World, heading: complex, idle: int, cycles: int) -> complex:
    """Where the player is after `cycles`, dashing in all but the first `idle`."""
    pos, vel = world.me.pos, world.me.vel
    for cycle in range(cycles):
        vel += heading * (thrust(world) * (cycle >= idle))
        pos, vel = pos + vel, vel * world.kind.player_decay
    return pos


@kernel
def _weigh(
    world: World, velocity: complex, heading: complex, idle: int, cycles: int, touches: int
) -> bool:
    """Whether rivals leave any hope for this dribble."""
    insight, tactics = world.insight, world.insight.tactics
    ball, roll, pos, vel = world.ball.pos, velocity, world.me.pos, world.me.vel
    margin, lost_at = FAR, ball
    for cycle in range(1, cycles + 1):
        ball, roll = ball + roll, roll * world.server.ball_decay
        vel += heading * (thrust(world) * (cycle > idle))
        pos, vel = pos + vel, vel * world.kind.player_decay
        if cycle < min(cycles, 4) and squared(ball - pos) < CLEAR_OF_BODY**2:
            return True
        missing = shortfalls(insight.runners, ball, cycle + tactics.dribble_alertness)
        here = margin_in_doubts(world, rivals_least(missing), cycle)
        here = min(here, inside(ball) / (0.2 + 0.06 * cycle))
        if here < margin:
            margin, lost_at = here, ball
            if margin < HOPELESS:
                return False
    chance = likelihood(margin)
    worth = tactics.dribble_worth * worth_of_having(world, ball, missing, cycles)
    worth = chance * worth - (1.0 - chance) * cost_of_losing(world, lost_at)
    option = insight.options[DRIBBLE]
    if offer(option, worth, chance, velocity, touches):
        option.heading, option.cycles = heading, cycles
    return True


@kernel
def is_on_course(world: World) -> bool:
    """Whether the dribble under way still brings the player to the ball."""
    insight, ball = world.insight, world.ball
    cycles, heading = insight.run_until - world.steps, insight.run_heading
    if cycles < 1:
        return False
    idle = _turns(world, heading, length(world.me.vel))
    heading = heading if idle else world.me.facing
    end = ball.pos + ball.vel * rolled(world.server, cycles)
    miss = end - _place_after(world, heading, idle, cycles)
    return length(miss) < kick_reach(world.server, world.kind) - 0.15


@kernel
def run_on(world: World) -> Command:
    heading = seen_from(world.insight.run_heading, world.me.facing)
    if heading.real <= ALIGNED:
        return turn_by(world, direction(heading))
    return dash(affordable_power(world, world.server.max_dash_power))


@kernel
def weigh_running_on(world: World) -> None:
    insight = world.insight
    if is_on_course(world):
        idle = _turns(world, insight.run_heading, length(world.me.vel))
        _weigh(world, world.ball.vel, insight.run_heading, idle, insight.run_until - world.steps, 0)


@kernel
def _weigh_heading(world: World, heading: complex, push: float) -> None:
    me, ball = world.me, world.ball
    idle = 1 + _turns(world, heading, length(me.vel) * world.kind.player_decay)
    breath = max(1.0, affordable_power(world, FAR) / STAMINA_A_DASH)
    # The ball keeps to the side that it is on, and so out from under the feet.
    side = 1.0 if seen_from(ball.pos - me.pos, heading).imag > 0.0 else -1.0
    for dashes in (1, 2, 4, 7, 12):
        cycles, hopeful = idle + dashes, False
        if dashes > breath:
            break
        end = _place_after(world, heading, idle, cycles)
        for aside in (side, -side):
            way = end + heading * complex(0.45, 0.45 * aside) - ball.pos
            velocity = way * (1.0 / rolled(world.server, cycles))
            if squared(velocity - ball.vel) < push * push:
                hopeful |= _weigh(world, velocity, heading, idle, cycles, 1)
            if dashes > 2 or world.rival_gap > SHIELDING_WITHIN:
                break
        if not hopeful and dashes > 1:
            break


@kernel
def weigh_dribbles(world: World, push: float) -> None:
    """Forwards first, and backwards only if that is not safe."""
    option, to_goal = world.insight.options[DRIBBLE], RIVAL_GOAL - world.me.pos
    for backwards in (False, True):
        for index in range(HEADINGS):
            heading = world.me.facing * unit(index * (360 / HEADINGS))
            if (dot(heading, to_goal) < 0.0) == backwards:
                _weigh_heading(world, heading, push)
        if option.worth > -FAR and option.chance > SAFE:
            break


@kernel
def win_ball(world: World) -> Command:
    """Keep to a dribble that no rival can spoil, or else get to the ball soonest."""
    left = world.insight.run_until - world.steps
    if left > 1 and world.insight.race.rival > left and is_on_course(world):
        return run_on(world)
    return chase(world)
