"""Where everyone belongs, and how to get there."""

from evoleven.agent.beliefs.positioning import required_place
from evoleven.agent.beliefs.world import World
from evoleven.agent.mind.playbook import Playbook
from evoleven.agent.mind.table import DEFENDER
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE
from evoleven.agent.rules.vectors import clamp, dot, length, resized, seen_from, unit
from evoleven.agent.skills.running import face, go_to, resting_place
from evoleven.base.jit import inlined, kernel

JOG = 0.75  # of the stamina that a cycle restores
NECK_RANGE = 95.0  # degrees from the body within which a standing player keeps the ball


@inlined
def on_pitch(point: complex, margin: float) -> complex:
    x, y = HALF_LENGTH - margin, HALF_WIDTH - margin
    return complex(clamp(point.real, -x, x), clamp(point.imag, -y, y))


@inlined
def onside_limit(world: World) -> float:
    return world.insight.offside_x - world.insight.tactics.onside_margin


@kernel
def _shifted(world: World, place: complex, role: int) -> complex:
    tactics = world.insight.tactics
    if world.insight.race.ours:
        shifts = tactics.defender_push, tactics.midfielder_push, tactics.forward_push
        shift, width = shifts[role], tactics.attack_width
    else:
        shifts = tactics.defender_drop, tactics.midfielder_drop, tactics.forward_drop
        shift, width = -shifts[role], tactics.defence_width
    # Near either goal line there is no ground left to shift over.
    shift *= min(1.0, max(0.0, HALF_LENGTH - 5.0 - abs(place.real)) / 20.0)
    place = complex(min(place.real + shift, onside_limit(world)), place.imag * width)
    return on_pitch(place, 1.5)


@kernel
def find_homes(world: World, playbook: Playbook) -> None:
    """For where the ball will next be played. Only markers need their mates', and in turn."""
    insight = world.insight
    ball = on_pitch(insight.race.contact, 0.01)
    for slot in range(1, TEAM_SIZE):
        if slot == world.number - 1 or (not insight.race.ours and (world.sights + slot) % 3 == 0):
            place = required_place(playbook.positioning, slot, ball)
            home = _shifted(world, place, int(insight.roles[slot]))
            insight.home_x[slot], insight.home_y[slot] = home.real, home.imag
    world.home = complex(insight.home_x[world.number - 1], insight.home_y[world.number - 1])


@kernel
def stand(world: World, wish: complex) -> Command:
    """Face as nearly along `wish` as still lets the neck reach the ball."""
    to_ball = resized(world.ball.pos - world.me.pos, 1.0)
    relative = seen_from(wish, to_ball)
    if relative.real < unit(NECK_RANGE).real:
        wish = to_ball * unit(NECK_RANGE if relative.imag > 0.0 else -NECK_RANGE)
    if dot(wish, world.me.facing) > 0.96:
        return wait()
    return face(world, world.me.pos + 20.0 * wish)


@kernel
def run_to(world: World, point: complex, urgent: bool) -> Command:
    """At a pace that stamina allows, and then stand ready."""
    me, tactics, ours = world.me, world.insight.tactics, world.insight.race.ours
    tolerance = 0.4 + tactics.slackness * world.ball.distance
    if length(point - resting_place(world)) < tolerance:
        backwards = not ours and world.role == DEFENDER
        return stand(world, -1 + 0j if backwards else resized(HALF_LENGTH + 20.0 - me.pos, 1.0))
    floor = tactics.attack_floor if ours else tactics.defence_floor
    fresh = urgent or me.spare_stamina > floor
    power = world.server.max_dash_power if fresh else JOG * world.kind.stamina_inc_max
    return go_to(world, point, 0.7 * tolerance, power)
