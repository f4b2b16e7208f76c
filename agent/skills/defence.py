"""Blocking and tackling."""

from evoleven.agent.beliefs.reach import Runners, expect_a_kick
from evoleven.agent.beliefs.tracks import are_rivals, nearest_slot, place_of
from evoleven.agent.beliefs.world import FAR, NO_ONE, TOO_LATE, World
from evoleven.agent.rules.command import Command, tackle
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.physics import tackle_risk
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.agent.rules.vectors import capped, length, resized, seen_from, unit
from evoleven.agent.skills.chase import chase
from evoleven.agent.skills.dribble import RIVAL_IN_REACH
from evoleven.agent.skills.passing import follow_ball, receivers_of
from evoleven.agent.skills.running import OWN_GOAL, go_to, resting_place
from evoleven.agent.skills.shape import stand
from evoleven.base.jit import inlined, kernel

# Metres
DANGER_ZONE = 18.0  # from our goal
IN_PLACE = 0.45
POST_MARGIN = 0.5
OWN_GOAL_MARGIN = 3.0
BESIDE = 0.1
SHIELDED_WIDTH = 0.75

SAVED_IN_TIME = 3  # cycles
DESPERATE_ODDS = 0.2

TACKLE_ANGLES = tuple(float(angle) for angle in range(-120, 121, 15))
GOAL_WORTH = 0.17  # for each metre a cycle
OWN_GOAL_COST = 2.0


@kernel
def crosses_goal(world: World, velocity: complex, goal_x: float, margin: float) -> bool:
    """Whether the ball, at this velocity and left alone, ends in the goal at `goal_x`."""
    pos = world.ball.pos
    if velocity.real * goal_x <= 0.0:
        return False
    roll = (goal_x - pos.real) / velocity.real
    wide = abs(pos.imag + velocity.imag * roll) - world.server.goal_width / 2
    return roll * (1.0 - world.server.ball_decay) < 1.0 and wide < margin


@inlined
def _odds_with(world: World, exponent: float) -> float:
    offset = seen_from(world.ball.pos - world.me.pos, world.me.facing)
    return 1.0 - tackle_risk(world.server, offset, exponent)


@kernel
def _would_foul(world: World) -> bool:
    """A foul is surer, but never from behind, which would risk a card."""
    if world.rival_gap > RIVAL_IN_REACH or world.mode != Mode.PLAY_ON:
        return False
    me, ball = world.me.pos, world.ball.pos
    holder = place_of(world.tracks, nearest_slot(world, are_rivals(), ball))
    offset = seen_from(holder - me, resized(ball - me, 1.0))
    from_behind = offset.real < world.ball.distance + BESIDE and abs(offset.imag) < SHIELDED_WIDTH
    doubtful = _odds_with(world, world.server.tackle_exponent) < world.tactics.foul_below
    return doubtful and not from_behind


@inlined
def tackle_odds(world: World) -> float:
    ball, server = world.ball, world.server
    if ball.distance > server.tackle_dist + server.tackle_width / 4 or ball.age > 1:
        return 0.0
    return _odds_with(world, server.foul_exponent if _would_foul(world) else server.tackle_exponent)


@inlined
def should_tackle(world: World) -> bool:
    race, tactics, ball = world.race, world.tactics, world.ball
    odds = 0.0 if ball.kickable else tackle_odds(world)
    if odds == 0.0:
        return False
    first = min(race.mine, race.mate)
    if first > SAVED_IN_TIME and crosses_goal(world, ball.vel, -HALF_LENGTH, POST_MARGIN):
        return odds > DESPERATE_ODDS
    losing = race.rival == 0 or race.rival < first
    in_danger = length(ball.pos - OWN_GOAL) < DANGER_ZONE
    needed = tactics.pressing_chance if ball.pos.real > 0.0 else tactics.tackle_chance
    needed = tactics.last_ditch_chance if in_danger else needed
    return losing and race.mate > 0 and odds > needed


@inlined
def _worth_of_tackle(world: World, runners: Runners, receivers: int, velocity: complex) -> float:
    worth = follow_ball(world, runners, receivers, velocity, 0.0).worth
    worth += (
        GOAL_WORTH * length(velocity) * crosses_goal(world, velocity, HALF_LENGTH, -POST_MARGIN)
    )
    return worth - OWN_GOAL_COST * crosses_goal(world, velocity, -HALF_LENGTH, OWN_GOAL_MARGIN)


@kernel
def best_tackle(world: World) -> Command:
    """Tackle the ball to where it does most good."""
    server, best, best_worth = world.server, 0.0, -FAR
    runners, receivers = expect_a_kick(world), receivers_of(world)
    for angle in TACKLE_ANGLES:
        force = server.max_tackle_power * server.tackle_power_rate * (1.0 - abs(angle) / 180.0)
        push = world.me.facing * unit(angle) * force
        velocity = capped(world.ball.vel + push, server.ball_speed_max)
        worth = _worth_of_tackle(world, runners, receivers, velocity)
        if worth > best_worth:
            best, best_worth, world.ball.called_vel = angle, worth, velocity
    world.plan.tackled_at = world.steps
    return tackle(best, _would_foul(world))


@kernel
def go_in(world: World) -> Command:
    """Tackle if the ball is within a tackle's reach, and else race for it."""
    return best_tackle(world) if tackle_odds(world) > 0.0 else chase(world)


@kernel
def block(world: World) -> Command:
    """Get between the rival with the ball and the goal, and then go for the ball."""
    race = world.race
    if race.mine == TOO_LATE and race.blocker != world.number - 1:
        return go_to(world, race.contact, IN_PLACE, world.server.max_dash_power)
    if race.blocker == NO_ONE or race.mine <= max(race.rival, 1):
        return chase(world)
    if length(race.block_point - resting_place(world)) < IN_PLACE:
        return stand(world, resized(race.contact - world.me.pos, 1.0))
    return go_to(world, race.block_point, IN_PLACE, world.server.max_dash_power)
