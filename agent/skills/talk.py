"""What players tell each other, in the 60 bits that ten letters hold.

A message is about the ball and one player, or about three players, or holds a user's own words.
A listener hears one a cycle.
"""

from evoleven.agent.beliefs.memory import allow_for_kick, believe_ball
from evoleven.agent.beliefs.tracks import (
    are_known,
    are_rivals,
    gaps_to,
    is_slot,
    other_mates,
    place_of,
    put_where,
    slot_of_least,
)
from evoleven.agent.beliefs.world import FAR, NO_ONE, World
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.rules.vectors import clamp, length, squared
from evoleven.agent.sense.percept import Percept
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import lanes, least, smaller, where

ABOUT_BALL, ABOUT_KICK, ABOUT_PASS, ABOUT_PLAYERS = range(4)
KIND_BITS = 2
SLOT_BITS = 5
PLACE_BITS = 7  # each of x and y
BALL_BITS = 10
SPEED_BITS = 8
PITCH = complex(55.0, 36.0)
SPEEDS = complex(3.0, 3.0)

OWN_WORDS = 1 << 59 | ABOUT_PLAYERS  # no other message needs the top bit
WORDS_LIMIT = 1 << 56
RECEIVER_SHIFT = KIND_BITS + 2 * (SPEED_BITS + BALL_BITS + PLACE_BITS)

# Metres
REPORTS_BALL_WITHIN = 10.0
CHATS_WITHIN = 30.0  # of the ball
DULLEST = 45.0
DULLNESS_A_CYCLE = 5.0
JUDGED_WITHIN = 25.0
SEEN_WELL_WITHIN = 7.0
FELT_WELL_WITHIN = 1.5
DISAGREEMENT = 0.5
DISAGREEMENT_A_METRE = 0.08

# Cycles
CHAT_EVERY = 4
WORTH_TELLING = 1.5
OWN_WORD_AGE = 1.0
HEARSAY_AGE = 2.0
CALL_LASTS = 8
TACKLE_TOLD_FOR = 2

SAME_COURSE = 0.45  # metres a cycle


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
    place = place_of(world.tracks, slot)
    return _with_vector(message << SLOT_BITS | slot, place, PITCH, PLACE_BITS)


@inlined
def _last_player(message: int) -> tuple[int, complex, int]:
    place, message = _last_vector(message, PITCH, PLACE_BITS)
    return message & (1 << SLOT_BITS) - 1, place, message >> SLOT_BITS


@inlined
def is_as_called(world: World) -> bool:
    """Whether the ball still runs as one of the team has said that they played it."""
    called = world.ball.called_vel
    return called != 0j and length(world.ball.vel - called) < SAME_COURSE


@kernel
def _about_ball(world: World) -> int:
    """As it will be when the message is heard."""
    plan, ball = world.plan, world.ball
    velocity, slot = ball.vel, world.number - 1
    kind = ABOUT_KICK if is_as_called(world) else ABOUT_BALL
    if world.orders.verb == Verb.KICK:
        velocity, _ = allow_for_kick(world)
        kind, ball.called_vel = ABOUT_KICK, velocity
        if world.steps < plan.pass_until and plan.receiver != NO_ONE:
            kind, slot = ABOUT_PASS, plan.receiver
    message = _with_vector(_with_player(world, 0, slot), ball.pos + velocity, PITCH, BALL_BITS)
    message = _with_vector(message, velocity * world.server.ball_decay, SPEEDS, SPEED_BITS)
    return message << KIND_BITS | kind


@kernel
def _about_players(world: World) -> int:
    """The speaker, and the two rivals that they have seen best."""
    tracks, me = world.tracks, world.number - 1
    fresh = are_rivals() & are_known(tracks) & (lanes(tracks.age) < WORTH_TELLING)
    dullness = gaps_to(tracks, world.me.pos) + gaps_to(tracks, world.ball.pos) / 2
    dullness = where(fresh, dullness + lanes(tracks.age) * DULLNESS_A_CYCLE, FAR)
    message = _with_player(world, 0, me)
    for _ in range(2):
        slot = slot_of_least(dullness) if least(dullness) < DULLEST else me
        message = _with_player(world, message, slot)
        dullness = where(is_slot(slot), FAR, dullness)
    return message << KIND_BITS | ABOUT_PLAYERS


@inlined
def speak(world: World) -> None:
    """Choose what to say, and whom to listen to."""
    orders, ball, race = world.orders, world.ball, world.race
    nearest = ball.distance < min(world.mate_gap, REPORTS_BALL_WITHIN)
    involved = ball.distance < CHATS_WITHIN and (world.time + world.number) % CHAT_EVERY == 0
    orders.message = 0
    has_tackled = 0 < world.steps - world.plan.tackled_at <= TACKLE_TOLD_FOR
    if ball.kickable or ((nearest or has_tackled) and ball.age == 0):
        orders.message = _about_ball(world)
    elif involved or world.time % TEAM_SIZE == world.number - 1:
        orders.message = _about_players(world)
    needs_ball = race.mate <= 1 or ball.age > 0
    orders.heed = race.first_mate + 1 if needs_ball and not nearest else 0


@inlined
def speak_for_user(world: World) -> None:
    """A user's words, and choice of whom to heed, overrule the mind's."""
    orders, words = world.orders, world.words
    if words.to_say or not world.budget.talks:
        orders.message, words.to_say = words.to_say, 0
    if words.heed or not world.budget.talks:
        orders.heed = words.heed


@inlined
def _hear_of_player(world: World, slot: int, place: complex, speaker: int) -> None:
    age, ages = OWN_WORD_AGE if slot == speaker else HEARSAY_AGE, lanes(world.tracks.age)
    too_far_to_judge = (squared(place - world.me.pos) > JUDGED_WITHIN**2) & (slot == speaker)
    is_news = ages > (-1.0 if too_far_to_judge else age)
    others = other_mates(world) | are_rivals()
    put_where(world.tracks, is_slot(slot) & others & is_news, place, smaller(ages, age))


@inlined
def receiver_in(message: int) -> int:
    """The number of the player to whom the message calls a pass, or 0."""
    is_pass = message & (1 << KIND_BITS) - 1 == ABOUT_PASS
    return is_pass * ((message >> RECEIVER_SHIFT) + 1)


@inlined
def listen(world: World, percept: Percept) -> None:
    plan, ball = world.plan, world.ball
    kind, message = percept.message & (1 << KIND_BITS) - 1, percept.message >> KIND_BITS
    if percept.message >= OWN_WORDS:
        words = world.words
        words.heard, words.speaker = message % WORDS_LIMIT, percept.speaker
        words.heard_at = world.time
    elif kind == ABOUT_PLAYERS:
        for _ in range(3):
            slot, place, message = _last_player(message)
            _hear_of_player(world, slot, place, percept.speaker - 1)
    elif percept.message:
        velocity, message = _last_vector(message, SPEEDS, SPEED_BITS)
        pos, message = _last_vector(message, PITCH, BALL_BITS)
        slot, place, _ = _last_player(message)
        # The speaker cannot have known of a rival's kick in the same cycle.
        allowed = DISAGREEMENT + DISAGREEMENT_A_METRE * ball.distance
        contradicted = ball.age == 0 and length(pos - ball.pos) > allowed
        sharp_within = SEEN_WELL_WITHIN if percept.saw_ball_move else FELT_WELL_WITHIN
        seen_well = ball.age == 0 and ball.distance < sharp_within
        if not (seen_well or contradicted or ball.kickable):
            believe_ball(world, pos, velocity)
        if kind != ABOUT_BALL:
            ball.called_vel = velocity
        if kind == ABOUT_PASS:
            plan.receiver, plan.pass_until = slot, world.steps + CALL_LASTS
        else:
            _hear_of_player(world, slot, place, percept.speaker - 1)
