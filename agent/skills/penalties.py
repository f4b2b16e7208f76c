"""The shoot-out. The team's frame turns with each penalty, so takers attack +x as ever.

Players take their turns from number 11 down. The taker dribbles at the goal until a shot is nearly
sure, and settles for less as time runs out. Any touch by the goalie ends a penalty, so the goalie
comes right out, stays in the ball's way, and goes for the first ball that can be reached.
"""

from evoleven.agent.beliefs.world import SHOT, TOO_LATE, World, ball_after
from evoleven.agent.rules.command import Command, catch, wait
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.physics import catch_lengths, kick_reach
from evoleven.agent.rules.pitch import (
    CENTRE_CIRCLE,
    HALF_LENGTH,
    TEAM_SIZE,
)
from evoleven.agent.rules.vectors import clamp, dot, length, resized, seen_from
from evoleven.agent.sense.percept import OURS
from evoleven.agent.skills.chase import quickest
from evoleven.agent.skills.defence import best_tackle, crosses_goal, tackle_odds
from evoleven.agent.skills.dribble import win_ball
from evoleven.agent.skills.goalie import (
    AT_HAND,
    DESPERATE_ODDS,
    NEAREST_THE_LINE,
    RUNS_BEYOND,
    SWEEPS_WITHIN,
    WIDE_OF_GOAL,
    catching_angle,
    in_own_area,
)
from evoleven.agent.skills.on_ball import carry_out, drive
from evoleven.agent.skills.running import (
    OWN_GOAL,
    RIVAL_GOAL,
    face,
    go_to,
    resting_place,
    search,
    sidestep,
)
from evoleven.agent.skills.touch import kick_for, kick_push
from evoleven.base.jit import inlined, kernel

# Metres
BEHIND_THE_BALL = 0.7
IN_PLACE = 0.2
ROUGHLY = 1.0
WAITING_GAP = 1.3
WAITING_X = 2.0
BY_THE_BALL = 2.5  # the referee puts a taker within 2
INSIDE_THE_LIMIT = 0.7
FARTHEST_OUT = 23.0  # from the goal
OFF_THE_BALL = 3.0
IN_THE_WAY = 0.6

# Cycles
MISSED_AFTER = 50
LAST_MOMENT = 15  # for a shot to arrive
HURRIED_FOR = 60  # before that
LOOSE_AFTER = 10  # a ball that the taker cannot reach sooner has been shot

FIRST_TOUCH = 0.5  # metres a cycle
FACING_WELL = 0.95  # a cosine
SURE_SHOT = 0.9  # a chance
GOOD_ODDS = 0.65  # of a tackle


@inlined
def _stand(world: World, place: complex, tolerance: float, target: complex) -> Command:
    if length(place - resting_place(world)) > tolerance:
        return go_to(world, place, tolerance, world.server.max_dash_power)
    facing = dot(world.me.facing, resized(target - world.me.pos, 1.0)) > FACING_WELL
    return wait() if facing else face(world, target)


@inlined
def _spot(world: World) -> complex:
    return complex(world.mode_side * (HALF_LENGTH - world.server.pen_dist_x))


@kernel
def _look_on(world: World) -> Command:
    """If the taker fails to come, others leave the circle, and the referee then picks a taker."""
    if world.number == 1:
        return wait()  # the referee takes the goalie aside, which saves a run
    # The frame turns with each penalty, and this place on the pitch does not.
    place = complex(-WAITING_X, (world.number - 6.5) * WAITING_GAP) * world.mode_side
    late = world.mode == Mode.PENALTY_SETUP and world.steps - world.mode_since > MISSED_AFTER
    if late and world.mode_side == OURS and world.mate_gap > BY_THE_BALL:
        place = resized(place, CENTRE_CIRCLE + 2 * ROUGHLY)
    return _stand(world, place, ROUGHLY, _spot(world))


@kernel
def _attack(world: World) -> Command:
    if not world.ball.kickable:
        return win_ball(world)
    time_left = world.server.pen_taken_wait - (world.steps - world.mode_since)
    needed = SURE_SHOT * clamp((time_left - LAST_MOMENT) / HURRIED_FOR, 0.0, 1.0)
    return carry_out(world, SHOT) if world.options[SHOT].chance > needed else drive(world)


@kernel
def _take(world: World) -> Command:
    ball, spot = world.ball, _spot(world)
    if world.mode == Mode.PENALTY_SETUP:
        if world.number == TEAM_SIZE - (world.plan.penalties - 1) % TEAM_SIZE:
            return _stand(world, spot - BEHIND_THE_BALL, IN_PLACE, RIVAL_GOAL)
    elif world.mode == Mode.PENALTY_READY and length(spot - world.me.pos) < BY_THE_BALL:
        world.plan.took_penalty = world.plan.penalties
        if ball.kickable:
            return kick_for(world, complex(FIRST_TOUCH), kick_push(world))
        return go_to(world, spot, BEHIND_THE_BALL, world.server.max_dash_power)
    elif world.mode == Mode.PENALTY_TAKEN and world.plan.took_penalty == world.plan.penalties:
        return _attack(world) if ball.known else search(world)
    return _look_on(world)


@kernel
def _close_down(world: World) -> Command:
    """Stay between the goal and the place where the taker will next have the ball."""
    contact = ball_after(world, min(max(world.race.rival, 1), LOOSE_AFTER))
    distance = length(contact - OWN_GOAL)
    depth = clamp(distance - OFF_THE_BALL, NEAREST_THE_LINE, FARTHEST_OUT)
    place, power = OWN_GOAL + resized(contact - OWN_GOAL, depth), world.server.max_dash_power
    way = place - resting_place(world)
    if length(way) > RUNS_BEYOND:
        return go_to(world, place, IN_THE_WAY, power)
    if length(way) > IN_THE_WAY:
        return sidestep(world, seen_from(way, world.me.facing), length(way), power)
    return face(world, ball_after(world, 1))


@kernel
def _save(world: World) -> Command:
    ball, server = world.ball, world.server
    if ball.kickable:
        return kick_for(world, complex(server.ball_speed_max), kick_push(world))
    sure, _ = catch_lengths(server, world.kind)
    held, angle = catching_angle(world, sure)
    if held and world.steps - world.plan.caught_at >= server.catch_ban_cycle:
        world.plan.caught_at = world.steps
        return catch(angle)
    reach = sure if in_own_area(ball_after(world, AT_HAND)) else kick_reach(server, world.kind)
    cycles, command = quickest(world, reach, SWEEPS_WITHIN)
    in_time = cycles < TOO_LATE and ball_after(world, cycles).real > -HALF_LENGTH
    on_target = crosses_goal(world, ball.vel, -HALF_LENGTH, WIDE_OF_GOAL)
    shot = on_target and world.race.rival >= LOOSE_AFTER
    if tackle_odds(world) > (DESPERATE_ODDS if shot and not in_time else GOOD_ODDS):
        return best_tackle(world)
    return command if in_time and (shot or cycles <= world.race.rival) else _close_down(world)


@kernel
def play_penalty(world: World) -> Command:
    if world.saw_at < world.plan.turned_at:
        return wait()
    if world.mode_side == OURS:
        return _take(world)
    if world.number != 1:
        return _look_on(world)
    if world.mode == Mode.PENALTY_TAKEN:
        return _save(world) if world.ball.known else search(world)
    x = world.server.pen_max_goalie_dist_x - INSIDE_THE_LIMIT - HALF_LENGTH
    return _stand(world, complex(x), 2 * IN_PLACE, _spot(world))
