"""Passing. Without the ball, or without a mate in mind, these wait."""

from evoleven.agent.beliefs.crowd import GOALIE_DEPTH, lane_margin, offside_line, place_in
from evoleven.agent.beliefs.world import FAR, LAYERS, Layer, World
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH
from evoleven.agent.rules.vectors import length, resized, unit
from evoleven.agent.sense.percept import MATE
from evoleven.agent.skills.kicking import clearing_heading, kick_along, speed_for
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import bits, each_bit, lanes

SHORTEST_PASS = 4.0
LONGEST_PASS = 35.0
LEAD = 2.0
LEADS = 5


@inlined
def _receivers(world: World, layer: Layer, line: float) -> int:
    """A bit for each mate who is in range, onside and not keeping goal."""
    x, y, ball = lanes(layer.x), lanes(layer.y), world.ball.pos
    gaps = (x - ball.real) * (x - ball.real) + (y - ball.imag) * (y - ball.imag)
    in_range = (gaps > SHORTEST_PASS**2) & (gaps < LONGEST_PASS**2)
    in_goal = (x < GOALIE_DEPTH - HALF_LENGTH) & (abs(y) < GOALIE_DEPTH)
    return bits((lanes(layer.who) == MATE) & in_range & (x < line) & ~in_goal)


@kernel
def _best_lane(world: World, mate: complex) -> tuple[complex, float, float]:
    """The heading, speed and margin of the safest pass to a mate or to just beside them."""
    best, best_speed, best_margin = 1 + 0j, 0.0, -FAR
    for lead in range(LEADS):
        point = mate + (LEAD * unit(60.0 * lead - 150.0) if lead else 0j)
        if lead and (abs(point.real) > HALF_LENGTH - 2.0 or abs(point.imag) > HALF_WIDTH - 2.0):
            continue
        distance, heading = length(point - world.ball.pos), resized(point - world.ball.pos, 1.0)
        speed = speed_for(world, distance, world.tuning.pass_arrival_speed)
        margin = min(lane_margin(world, heading, speed, distance), 2.0) - 0.3 * (lead > 0)
        if margin > best_margin:
            best, best_speed, best_margin = heading, speed, margin
    return best, best_speed, best_margin


@kernel
def pass_to(world: World, mate: complex) -> Command:
    """Pass to a mate at this place, leading them if that keeps the ball from rivals."""
    heading, speed, _ = _best_lane(world, mate)
    return kick_along(world, heading, speed, False)


@kernel
def _pass_by_distance(world: World, preference: float) -> Command:
    if not world.ball.kickable:
        return wait()
    line, best, best_score = offside_line(world), 0j, -FAR
    for index in range(LAYERS):
        for slot in each_bit(_receivers(world, world.others[index], line)):
            mate = place_in(world.others[index], slot)
            score = preference * length(mate - world.ball.pos)
            if score > best_score:
                best, best_score = mate, score
    return pass_to(world, best) if best_score > -FAR else wait()


@kernel
def pass_closest(world: World) -> Command:
    """Pass to the closest mate who is onside."""
    return _pass_by_distance(world, -1.0)


@kernel
def pass_farthest(world: World) -> Command:
    """Pass to the farthest mate who is onside and in range."""
    return _pass_by_distance(world, 1.0)


@kernel
def distribute(world: World, least_x: float, margin_wanted: float) -> Command:
    """With one kick, the best safe pass to a mate beyond `least_x`, or else a clearance."""
    line, ball = offside_line(world), world.ball.pos
    best, best_speed, best_score = 0j, 0.0, -FAR
    for index in range(LAYERS):
        for slot in each_bit(_receivers(world, world.others[index], line)):
            mate = place_in(world.others[index], slot)
            heading, speed, margin = _best_lane(world, mate)
            score = margin + 0.08 * (mate.real - ball.real)
            if margin > margin_wanted and mate.real > least_x and score > best_score:
                best, best_speed, best_score = heading, speed, score
    if best_score == -FAR:
        best, best_speed = clearing_heading(world), world.server.ball_speed_max
    return kick_along(world, best, best_speed, True)
