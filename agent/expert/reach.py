"""How near everyone can get to a point in a given time."""

from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.state import RIVAL_KEEPER, Runners
from evoleven.agent.expert.tracks import are_known, are_mates, are_rivals, gaps_to, is_slot
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import Lanes, lanes, larger, least, smaller, sqrt, store, where

GLIDE = 1.5  # times the velocity
RUNNING = 0.35  # the speed, after decay, of a player in full stride
TYPICAL_REACH = 1.05
TYPICAL_SPEED = 0.95


@inlined
def _line_up(world: World, delay: Lanes) -> None:
    tracks, runners = world.insight.tracks, world.insight.runners
    vx, vy, posed = lanes(tracks.vx), lanes(tracks.vy), lanes(tracks.facing_age) < 2.5
    store(runners.x, where(are_known(tracks), lanes(tracks.x) + vx * GLIDE, FAR))
    store(runners.y, lanes(tracks.y) + vy * GLIDE)
    store(runners.facing_x, where(posed, lanes(tracks.facing_x), 0.0))
    store(runners.facing_y, where(posed, lanes(tracks.facing_y), 0.0))
    # Whoever is already running the right way loses no time by noticing late.
    pace = smaller(sqrt(vx * vx + vy * vy) * (1 / RUNNING), 1.0)
    down = lanes(tracks.down)
    store(runners.delay_ahead, delay * (1.0 - 0.8 * pace) + down)
    turning = where(posed, pace * 0.3 + 1.0, where(are_mates(), 1.0, 0.6))
    store(runners.delay_turning, delay + turning + down)


@kernel
def expect_a_race(world: World) -> None:
    """For a ball that everyone has seen, with no side given the benefit of the doubt."""
    runners, tracks = world.insight.runners, world.insight.tracks
    age = smaller(lanes(tracks.age), 6.0)
    _line_up(world, age * 0.0)
    drift = where(are_mates(), age * -0.1, age * 0.15)
    store(runners.reach, where(lanes(tracks.down) > 0.0, -1.0, drift + TYPICAL_REACH))
    store(runners.lunge, age * 0.0)
    store(runners.speed, age * 0.0 + TYPICAL_SPEED)


@kernel
def expect_a_kick(world: World) -> None:
    """For a ball that this player is about to kick."""
    runners, tracks, tactics = world.insight.runners, world.insight.tracks, world.insight.tactics
    mates, keeper, age = are_mates(), is_slot(RIVAL_KEEPER), smaller(lanes(tracks.age), 8.0)
    rival_delay = where(keeper, tactics.keeper_delay, tactics.rival_delay)
    _line_up(world, where(mates, tactics.mate_delay, rival_delay))
    blur = gaps_to(tracks, world.me.pos) * 0.015
    rival_reach = where(keeper, tactics.keeper_reach, tactics.rival_reach)
    rival_reach = where(lanes(tracks.down) > 1.0, 0.0, rival_reach + age * tactics.rival_drift)
    mate_reach = tactics.mate_reach - age * tactics.mate_drift
    store(runners.reach, where(mates, mate_reach, rival_reach + blur))
    store(runners.lunge, where(mates | keeper, 0.0, tactics.rival_lunge))
    store(runners.speed, where(mates, tactics.mate_speed, tactics.rival_speed))


@inlined
def shortfalls(runners: Runners, point: complex, cycles: float) -> Lanes:
    """The metres by which each would miss a ball that is at `point` after `cycles`."""
    dx, dy = point.real - lanes(runners.x), point.imag - lanes(runners.y)
    facing_x, facing_y = lanes(runners.facing_x), lanes(runners.facing_y)
    ahead, aside = dx * facing_x + dy * facing_y, abs(dy * facing_x - dx * facing_y)
    straight = (ahead > 0.0) & (aside < ahead * 0.2 + 0.8)
    dashes = cycles - where(straight, lanes(runners.delay_ahead), lanes(runners.delay_turning))
    # The first dash is short, and a sidestep may stand in for the turn.
    early = where(straight, dashes * 0.6, dashes * 0.33 + 0.3)
    run = larger(larger(dashes - 0.55, early), 0.0) * lanes(runners.speed)
    reach = lanes(runners.reach) + where(straight, lanes(runners.lunge), 0.0)
    return sqrt(dx * dx + dy * dy) - reach - run


@inlined
def rivals_least(values: Lanes) -> float:
    return least(where(are_rivals(), values, FAR))


@kernel
def lane_room(world: World, start: complex, heading: complex, distance: float, lag: float) -> float:
    """A quick `shortfalls` over the whole of a hard kick's path. Rivals start `lag` cycles late."""
    tracks = world.insight.tracks
    dx, dy = lanes(tracks.x) - start.real, lanes(tracks.y) - start.imag
    along, aside = dx * heading.real + dy * heading.imag, dy * heading.real - dx * heading.imag
    meeting = smaller(larger(along, 1.5), distance)
    run = larger(meeting * (meeting * 0.007 + 0.36) - lag, 0.0) * 0.8
    gaps = sqrt((along - meeting) * (along - meeting) + aside * aside) - run
    return rivals_least(where(are_known(tracks), gaps, FAR)) - 1.2
