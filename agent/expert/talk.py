"""What experts tell each other, in the 60 bits that ten letters hold.

A message is about the ball and one player, or about three players. A listener hears one a cycle.
"""

from evoleven.agent.beliefs.memory import allow_for_kick, believe_ball
from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.state import NO_ONE, PASS
from evoleven.agent.expert.tracks import (
    are_known,
    are_rivals,
    gaps_to,
    is_slot,
    place_of,
    put,
    slot_of_least,
)
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vectors import clamp, length
from evoleven.agent.sense.percept import Percept
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import lanes, least, where

ABOUT_BALL, ABOUT_KICK, ABOUT_PASS, ABOUT_PLAYERS = range(4)
KIND_BITS = 2
SLOT_BITS = 5
PLACE_BITS = 7  # each of x and y
BALL_BITS = 10
SPEED_BITS = 8
PITCH = complex(55.0, 36.0)
SPEEDS = complex(3.0, 3.0)

REPORTS_BALL_WITHIN = 10.0
CHATS_WITHIN = 30.0  # metres from the ball


@inlined
def _with_vector(message: int, vector: complex, extent: complex, width: int) -> int:
    top = (1 << width) - 1
    x = int((clamp(vector.real / extent.real, -1.0, 1.0) + 1.0) * (top / 2) + 0.5)
    y = int((clamp(vector.imag / extent.imag, -1.0, 1.0) + 1.0) * (top / 2) + 0.5)
    return (message << width | x) << width | y


@inlined
def _last_vector(message: int, extent: complex, width: int) -> tuple[complex, int]:
    top = (1 << width) - 1
    x, y = (message >> width & top) * (2 / top) - 1.0, (message & top) * (2 / top) - 1.0
    return complex(x * extent.real, y * extent.imag), message >> 2 * width


@kernel
def _with_player(world: World, message: int, slot: int) -> int:
    place = place_of(world.insight.tracks, slot)
    return _with_vector(message << SLOT_BITS | slot, place, PITCH, PLACE_BITS)


@inlined
def _last_player(message: int) -> tuple[int, complex, int]:
    place, message = _last_vector(message, PITCH, PLACE_BITS)
    return message & (1 << SLOT_BITS) - 1, place, message >> SLOT_BITS


@kernel
def _about_ball(world: World) -> int:
    """As it will be when the message is heard."""
    insight, ball = world.insight, world.ball
    velocity, kind, slot = ball.vel, ABOUT_BALL, world.number - 1
    if world.orders.verb == Verb.KICK:
        velocity, _ = allow_for_kick(world)
        kind, insight.our_kick = ABOUT_KICK, velocity
        passing = insight.options[PASS]
        if insight.chosen == PASS and passing.touches == 1 and passing.receiver != NO_ONE:
            kind, slot = ABOUT_PASS, passing.receiver
    message = _with_vector(_with_player(world, 0, slot), ball.pos + velocity, PITCH, BALL_BITS)
    message = _with_vector(message, velocity * world.server.ball_decay, SPEEDS, SPEED_BITS)
    return message << KIND_BITS | kind


@kernel
def _about_players(world: World) -> int:
    """The speaker, and the two rivals that they have seen best."""
    tracks, me = world.insight.tracks, world.number - 1
    fresh = are_rivals() & are_known(tracks) & (lanes(tracks.age) < 1.5)
    dullness = gaps_to(tracks, world.me.pos) + gaps_to(tracks, world.ball.pos) * 0.5
    dullness = where(fresh, dullness + lanes(tracks.age) * 5.0, FAR)
    message = _with_player(world, 0, me)
    for _ in range(2):
        slot = slot_of_least(dullness) if least(dullness) < 45.0 else me
        message = _with_player(world, message, slot)
        dullness = where(is_slot(slot), FAR, dullness)
    return message << KIND_BITS | ABOUT_PLAYERS


@kernel
def speak(world: World) -> None:
    """Choose what to say, and whom to listen to."""
    orders, ball, race = world.orders, world.ball, world.insight.race
    nearest = ball.distance < min(world.mate_gap, REPORTS_BALL_WITHIN)
    involved = ball.distance < CHATS_WITHIN and (world.time + world.number) % 4 == 0
    orders.message = 0
    if ball.kickable or (nearest and ball.age == 0):
        orders.message = _about_ball(world)
    elif involved or world.time % TEAM_SIZE == world.number - 1:
        orders.message = _about_players(world)
    needs_ball = race.mate <= 1 or ball.age > 0
    orders.heed = race.first_mate + 1 if needs_ball and not nearest else 0


@kernel
def _hear_of_player(world: World, slot: int, place: complex, speaker: int) -> None:
    tracks = world.insight.tracks
    if slot >= PLAYERS or slot == world.number - 1:
        return
    age = 1.0 if slot == speaker else 2.0
    too_far_to_judge = length(place - world.me.pos) > 25.0 and slot == speaker
    if tracks.age[slot] > age or too_far_to_judge:
        put(tracks, slot, place, min(age, float(tracks.age[slot])))


@kernel
def listen(world: World, percept: Percept) -> None:
    insight, ball = world.insight, world.ball
    kind, message = percept.message & (1 << KIND_BITS) - 1, percept.message >> KIND_BITS
    insight.our_kick *= world.server.ball_decay if length(insight.our_kick) > 0.01 else 0.0
    if kind == ABOUT_PLAYERS:
        for _ in range(3):
            slot, place, message = _last_player(message)
            _hear_of_player(world, slot, place, percept.speaker - 1)
    elif percept.message:
        velocity, message = _last_vector(message, SPEEDS, SPEED_BITS)
        pos, message = _last_vector(message, PITCH, BALL_BITS)
        slot, place, _ = _last_player(message)
        # The speaker cannot have known of a rival's kick in the same cycle.
        contradicted = ball.age == 0 and length(pos - ball.pos) > 0.5 + 0.08 * ball.distance
        seen_well = ball.age == 0 and ball.distance < (7.0 if percept.saw_ball_move else 1.5)
        if not (seen_well or contradicted or ball.kickable):
            believe_ball(world, pos, velocity)
        if kind != ABOUT_BALL:
            insight.our_kick = velocity
        if kind == ABOUT_PASS:
            insight.receiver, insight.pass_until = slot, world.steps + 8
        else:
            _hear_of_player(world, slot, place, percept.speaker - 1)


@inlined
def mate_played_last(world: World) -> bool:
    """Mates announce their kicks, so any other change of the ball's course was a rival's."""
    return length(world.ball.vel - world.insight.our_kick) < 0.35
