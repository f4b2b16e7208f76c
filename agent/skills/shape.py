"""Where everyone belongs, and how to get there."""

from evoleven.agent.beliefs.positioning import Positioning, required_places
from evoleven.agent.beliefs.tactics import USUAL_STAMINA_FLOOR
from evoleven.agent.beliefs.world import World
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.rules.pitch import DEFENDER, HALF_LENGTH, HALF_WIDTH, MIDFIELDER
from evoleven.agent.rules.vectors import clamp, dot, length, resized, seen_from, unit
from evoleven.agent.skills.running import face_along, go_to, resting_place
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import Lanes, lanes, larger, smaller, store, where

JOG = 0.75  # of the stamina that a cycle restores
NECK_RANGE = unit(95.0)  # from the body, within which a standing player keeps the ball
STANDING_WELL = 0.97  # a cosine
SLOUCH_A_METRE = 0.003
ARRIVED = 0.7  # of the tolerance, so that a player does not stop at its very edge

# Metres
LINE_MARGIN = 1.5
LEAST_TOLERANCE = 0.4
# Near either goal line there is no ground left to shift over.
SHIFT_END = HALF_LENGTH - 5.0
SHIFT_FADING = 20.0
ATTACKERS_FACE = HALF_LENGTH + 20.0


@inlined
def on_pitch(point: complex, margin: float) -> complex:
    x, y = HALF_LENGTH - margin, HALF_WIDTH - margin
    return complex(clamp(point.real, -x, x), clamp(point.imag, -y, y))


@inlined
def onside_limit(world: World) -> float:
    return world.offside_x - world.tactics.onside_margin


@inlined
def _by_role(world: World, defender: float, midfielder: float, forward: float) -> Lanes:
    roles = lanes(world.roles)
    return where(roles == DEFENDER, defender, where(roles == MIDFIELDER, midfielder, forward))


@inlined
def _within(values: Lanes, limit: float) -> Lanes:
    return smaller(larger(values, -limit), limit)


@inlined
def find_homes(world: World, positioning: Positioning) -> None:
    """The formation's places for where the ball will next be played, shifted by the tactics."""
    tactics, ball = world.tactics, on_pitch(world.race.contact, 0.01)
    x, y = required_places(positioning, ball)
    if world.race.ours:
        width, lean = tactics.attack_width, tactics.attack_lean
        shift = _by_role(
            world, tactics.defender_push, tactics.midfielder_push, tactics.forward_push
        )
    else:
        width, lean = tactics.defence_width, tactics.defence_lean
        x = x - larger(x - ball.real, 0.0) * tactics.defence_squeeze
        shift = _by_role(
            world, -tactics.defender_drop, -tactics.midfielder_drop, -tactics.forward_drop
        )
    x = x + shift * smaller(larger(SHIFT_END - abs(x), 0.0) * (1 / SHIFT_FADING), 1.0)
    store(world.home_x, _within(smaller(x, onside_limit(world)), HALF_LENGTH - LINE_MARGIN))
    store(world.home_y, _within(y * (width - lean) + lean * ball.imag, HALF_WIDTH - LINE_MARGIN))
    world.home = complex(world.home_x[world.number - 1], world.home_y[world.number - 1])


@kernel
def stand(world: World, wish: complex) -> Command:
    """Face as nearly along `wish` as still lets the neck reach the ball."""
    to_ball = resized(world.ball.pos - world.me.pos, 1.0)
    relative = seen_from(wish, to_ball)
    if relative.real < NECK_RANGE.real:
        wish = to_ball * (NECK_RANGE if relative.imag > 0.0 else NECK_RANGE.conjugate())
    world.after_turn, well = 0.0, STANDING_WELL - SLOUCH_A_METRE * world.ball.distance
    return wait() if dot(wish, world.me.facing) > well else face_along(world, wish)


@kernel
def run_to(world: World, point: complex, urgent: bool) -> Command:
    """At a pace that stamina allows, and then stand ready."""
    me, tactics, ours = world.me, world.tactics, world.race.ours
    slackness = tactics.slackness * (tactics.siege_slackness if urgent else 1.0)
    tolerance = LEAST_TOLERANCE + (slackness + world.budget.sloppiness) * world.ball.distance
    gap = length(point - resting_place(world))
    if gap < tolerance:
        backwards = not ours and world.role == DEFENDER
        return stand(world, -1 + 0j if backwards else resized(ATTACKERS_FACE - me.pos, 1.0))
    floor = tactics.attack_floor if ours else tactics.defence_floor
    floor += tactics.defender_floor * (world.role == DEFENDER)
    fresh = me.spare_stamina > floor + world.settings.stamina_floor - USUAL_STAMINA_FLOOR
    power = world.server.max_dash_power
    if not urgent:
        # Places move with every pass, so a dash to be exactly there is often wasted.
        power = clamp(fresh * tactics.haste * gap, JOG * world.kind.stamina_inc_max, power)
    return go_to(world, point, ARRIVED * tolerance, power)


@kernel
def take_position(world: World, point: complex) -> Command:
    """Go to a point without spending the stamina that the ball may need, then watch the ball."""
    return run_to(world, point, False)


@kernel
def hold_shape(world: World) -> Command:
    """Take the formation's place."""
    return take_position(world, world.home)
