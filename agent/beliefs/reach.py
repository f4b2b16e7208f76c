"""How near everyone can get to a point in a given time.

A runner glides on, loses a delay by noticing and perhaps by turning, and then runs straight. What
is left of the distance, less their reach, is their shortfall: below 0, they have the ball. One set
of `Runners` holds those figures for all players, and differs by who is given the benefit of doubt.
"""

from typing import NamedTuple

from evoleven.agent.beliefs.tracks import are_known, are_mates, are_rivals, gaps_to, is_slot
from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.rules.pitch import FORWARD
from evoleven.agent.sense.percept import RIVAL_GOALIE
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import Lanes, lanes, larger, least, smaller, sqrt, where

GLIDE = 1.5  # times the velocity
RUNNING = 0.35  # the speed, after decay, of a player in full stride
POSED_FOR = 2.5  # cycles for which a body's direction is trusted
RUNNING_START = 0.8  # the share of the delay that someone already on their way is spared

# Cycles lost by turning
TURN = 1.0
TURN_IN_STRIDE = 0.3  # more
TURN_IF_UNSEEN = 0.6  # of a rival, who may face the right way
SAVED_BY_VEERING = 0.36  # by a mate

# A point needs no turn if it is within this many metres aside, and this much more a metre ahead.
STRAIGHT_WIDTH = 0.8
STRAIGHT_SLOPE = 0.2

# The first dash is short, and a sidestep may stand in for the turn. These are in full strides.
START_LOSS = 0.55
FIRST_DASH = 0.6
SIDESTEP = 0.33
LEAN = 0.3

# In a race. Lengths are metres, and a drift is for each cycle unseen.
TYPICAL_REACH = 1.05
TYPICAL_SPEED = 0.95
MATE_DRIFT = -0.1
RIVAL_DRIFT = 0.15
LONGEST_RACE_DRIFT = 6.0
LONGEST_KICK_DRIFT = 8.0
BLUR_A_METRE = 0.015

# Beside a lane
HARD_KICK = 2.78  # metres a cycle
SLOWING = 0.054  # the share by which a ball is late, for each cycle of its run
LANE_START = 1.5
LANE_SPEED = 0.8
LANE_REACH = 1.2
LANE_LAG = 1.8  # cycles


class Runners(NamedTuple):
    x: Lanes  # where they would glide to
    y: Lanes
    facing_x: Lanes  # 0 if not known
    facing_y: Lanes
    delay_ahead: Lanes
    delay_turning: Lanes
    reach: Lanes
    lunge: Lanes  # more reach, straight ahead
    speed: Lanes


@inlined
def _line_up(world: World, delay: Lanes, reach: Lanes, lunge: Lanes, speed: Lanes) -> Runners:
    tracks = world.tracks
    vx, vy, posed = lanes(tracks.vx), lanes(tracks.vy), lanes(tracks.facing_age) < POSED_FOR
    pace = smaller(sqrt(vx * vx + vy * vy) * (1 / RUNNING), 1.0)
    unposed = where(are_mates(), TURN, TURN_IF_UNSEEN)
    turning = where(posed, pace * TURN_IN_STRIDE + TURN, unposed)
    turning = turning - where(are_mates(), world.budget.veers * SAVED_BY_VEERING, 0.0)
    return Runners(
        where(are_known(tracks), lanes(tracks.x) + vx * GLIDE, FAR),
        lanes(tracks.y) + vy * GLIDE,
        where(posed, lanes(tracks.facing_x), 0.0),
        where(posed, lanes(tracks.facing_y), 0.0),
        (1.0 - pace * RUNNING_START) * delay + lanes(tracks.down),
        turning + delay + lanes(tracks.down),
        reach,
        lunge,
        speed,
    )


@inlined
def expect_a_race(world: World) -> Runners:
    """For a ball that everyone has seen, with no side given the benefit of the doubt."""
    tracks = world.tracks
    age = smaller(lanes(tracks.age), LONGEST_RACE_DRIFT)
    of_rivals = age * RIVAL_DRIFT + world.tactics.race_reach
    reach = where(are_mates(), age * MATE_DRIFT + TYPICAL_REACH, of_rivals)
    return _line_up(world, 0.0, where(lanes(tracks.down) > 0.0, -1.0, reach), 0.0, TYPICAL_SPEED)


@inlined
def expect_a_kick(world: World) -> Runners:
    """For a ball that this player is about to kick."""
    tracks, tactics = world.tracks, world.tactics
    mates, keeper = are_mates(), is_slot(RIVAL_GOALIE)
    age = smaller(lanes(tracks.age), LONGEST_KICK_DRIFT)
    rival_delay = where(keeper, tactics.keeper_delay, tactics.rival_delay)
    rival_reach = where(keeper, tactics.keeper_reach, tactics.rival_reach)
    rival_reach = where(lanes(tracks.down) > 1.0, 0.0, rival_reach + age * tactics.rival_drift)
    rival_reach = rival_reach + gaps_to(tracks, world.me.pos) * BLUR_A_METRE
    mate_speed = where(lanes(world.roles) == FORWARD, tactics.forward_speed, 0.0)
    mate_speed = mate_speed + tactics.mate_speed
    return _line_up(
        world,
        where(mates, tactics.mate_delay, rival_delay),
        where(mates, tactics.mate_reach - age * tactics.mate_drift, rival_reach),
        where(mates | keeper, 0.0, tactics.rival_lunge),
        where(mates, mate_speed, tactics.rival_speed),
    )


@inlined
def shortfalls(runners: Runners, point: complex, cycles: float) -> Lanes:
    """The metres by which each would miss a ball that is at `point` after `cycles`."""
    dx, dy = point.real - runners.x, point.imag - runners.y
    ahead = dx * runners.facing_x + dy * runners.facing_y
    aside = abs(dy * runners.facing_x - dx * runners.facing_y)
    straight = (ahead > 0.0) & (aside < ahead * STRAIGHT_SLOPE + STRAIGHT_WIDTH)
    dashes = cycles - where(straight, runners.delay_ahead, runners.delay_turning)
    early = where(straight, dashes * FIRST_DASH, dashes * SIDESTEP + LEAN)
    run = larger(larger(dashes - START_LOSS, early), 0.0) * runners.speed
    return sqrt(dx * dx + dy * dy) - (runners.reach + where(straight, runners.lunge, 0.0) + run)


@inlined
def rivals_least(values: Lanes) -> float:
    return least(where(are_rivals(), values, FAR))


@kernel
def lane_room(
    world: World, start: complex, heading: complex, speed: float, distance: float, lag: float
) -> float:
    """A quick `shortfalls` over the whole of a kick's path. Rivals start `lag` cycles late."""
    tracks = world.tracks
    dx, dy = lanes(tracks.x) - start.real, lanes(tracks.y) - start.imag
    along, aside = dx * heading.real + dy * heading.imag, dy * heading.real - dx * heading.imag
    meeting = smaller(larger(along, LANE_START), distance)
    cycles = meeting * (1.0 / speed)
    run = larger(cycles * (cycles * SLOWING + 1.0) - lag, 0.0) * LANE_SPEED
    gaps = sqrt((along - meeting) * (along - meeting) + aside * aside) - run
    return rivals_least(where(are_known(tracks), gaps, FAR)) - LANE_REACH
