"""The built-in features. Their values are numbered as `FEATURES` and `DUTY` list them."""

from evoleven.agent.beliefs.world import World
from evoleven.agent.skills.defence import should_tackle
from evoleven.agent.skills.on_ball import has_room
from evoleven.base.jit import inlined

OWN, RIVAL, MIDDLE = PLACES = range(3)
ME, A_MATE, A_RIVAL, UNKNOWN = CLOSEST = range(4)
ATTACK, DEFEND, RACE, STOP, TACKLE = DUTIES = range(5)
PLACE_COUNT, CLOSEST_COUNT, DUTY_COUNT = len(PLACES), len(CLOSEST), len(DUTIES)


@inlined
def _band(world: World, x: float) -> int:
    edge = world.settings.middle_width / 2
    return MIDDLE if abs(x) < edge else RIVAL if x > 0.0 else OWN


@inlined
def duty(world: World) -> int:
    race = world.race
    if should_tackle(world):
        return TACKLE
    if race.chasing:
        return RACE
    if race.blocker == world.number - 1:
        return STOP
    return ATTACK if race.ours else DEFEND


@inlined
def _closest(world: World, own_duty: int) -> int:
    if not world.ball.known:
        return UNKNOWN
    if world.ball.kickable or own_duty >= RACE:
        return ME
    return A_MATE if world.race.ours else A_RIVAL


@inlined
def built_in_cell(world: World, with_ball_place: bool, with_duty: bool) -> int:
    ball, own_duty = world.ball, duty(world)
    advantage = has_room(world) if ball.kickable else world.mates_ahead > 0
    cell = 2 * (not advantage) + ball.kickable
    cell = PLACE_COUNT * cell + _band(world, world.me.pos.real)
    cell = CLOSEST_COUNT * cell + _closest(world, own_duty)
    if with_ball_place:
        cell = PLACE_COUNT * cell + (_band(world, ball.pos.real) if ball.known else MIDDLE)
    return DUTY_COUNT * cell + own_duty if with_duty else cell
