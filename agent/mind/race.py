"""Who gets to the ball first, and who can stand in a rival's way.

The ball is followed until a mate or a rival has no shortfall, and a little longer to time the
other side. The player times their own run more exactly. Everyone works this out alone, from
slightly different beliefs, so ties are settled in favour of going: two chasers are better than
none. If a rival wins, their dribble is followed in the same way, to find who can block it first.
A player who has clearly lost a race only counts it down, until the ball changes its course.
"""

from evoleven.agent.beliefs.reach import Runners, expect_a_race, shortfalls
from evoleven.agent.beliefs.tracks import are_mates, are_rivals, is_slot, other_mates, slot_of_least
from evoleven.agent.beliefs.world import FAR, NO_ONE, TOO_LATE, World, ball_after
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.physics import kick_reach
from evoleven.agent.rules.pitch import DEFENDER, HALF_LENGTH
from evoleven.agent.rules.vectors import clamp, length, resized, squared
from evoleven.agent.skills.chase import quickest
from evoleven.base.jit import inlined
from evoleven.base.lanes import bits, lanes, least, where

# Cycles
HORIZON = 40
RUNNERS_UP = 4  # past the first arrival by so many, a player has lost the race anyway
TRUST_IN_CALL = 3  # head start for the receiver whom a passer has named
CLOSE_FINISH = 2

SPRINT = 1.1  # metres a cycle
LEVEL = 1.0  # metres
NEW_COURSE = 3.0  # metres, by which the ball's resting place has moved
CONTENDING = 2  # cycles behind the first

# A rival dribbler is expected to go down the wing, and to cut in over this stretch.
CUT_IN_END = 12.0 - HALF_LENGTH
CUT_IN_LENGTH = 40.0
WIDEST_COURSE = 0.6  # of their y
DRIBBLER_TARGET_X = 2.0 - HALF_LENGTH
LAST_BLOCK_X = 4.0 - HALF_LENGTH
OPEN_FIELD_X = -30.0


@inlined
def _dribbling_heading(world: World, pos: complex) -> complex:
    wing = clamp((pos.real - CUT_IN_END) / CUT_IN_LENGTH, 0.0, WIDEST_COURSE)
    wing += world.tactics.dribbler_width
    return resized(complex(DRIBBLER_TARGET_X, wing * pos.imag) - pos, 1.0)


@inlined
def _find_blocker(world: World, runners: Runners) -> None:
    race, tactics = world.race, world.tactics
    heading = _dribbling_heading(world, race.contact)
    point = race.contact + heading * tactics.block_distance
    reluctance = tactics.defender_reluctance * (race.contact.real > OPEN_FIELD_X)
    handicap = where(lanes(world.roles) == DEFENDER, reluctance, 0.0)
    handicap = where(are_mates() & ~is_slot(0), handicap, FAR)
    cycles, closing = race.rival, 1.0 / (1.0 + tactics.block_speed)
    while True:
        missing = shortfalls(runners, point, cycles) + handicap
        gap = least(missing)
        if gap < 0.0 or point.real < LAST_BLOCK_X or cycles > race.rival + HORIZON:
            break
        skipped = min(1 + int(gap * closing), RUNNERS_UP)
        point, cycles = point + heading * (tactics.block_speed * skipped), cycles + skipped
    race.blocker, race.block_point = slot_of_least(missing), point


@inlined
def _time_others(world: World, runners: Runners) -> None:
    race, ball = world.race, world.ball
    mates = other_mates(world) & ~is_slot(0)
    race.mate = race.rival = TOO_LATE
    race.first_mate = race.first_rival = NO_ONE
    race.contact = ball_after(world, HORIZON)
    patience = RUNNERS_UP if world.number == 1 or race.chasing else 1
    stride = 1 if world.number == 1 else 1 + int(ball.distance / world.budget.coarser_every)
    # Nobody can close a gap faster than the ball and a sprint together.
    speed, slowing = length(ball.vel), 1.0 - world.server.ball_decay
    awaited, cycles, last = mates | are_rivals(), 0, HORIZON
    while cycles <= last:
        closing = 1.0 / (speed * (1.0 - slowing * world.roll[cycles]) + SPRINT)
        missing = where(awaited, shortfalls(runners, ball_after(world, cycles), cycles), FAR)
        gap = least(missing)
        if gap < 0.0:
            if min(race.mate, race.rival) == TOO_LATE:
                race.contact, last = ball_after(world, cycles), min(last, cycles + patience)
            if bits(mates & (missing < 0.0)):
                race.mate, race.first_mate = cycles, slot_of_least(where(mates, missing, FAR))
                awaited = awaited & ~mates
            if bits(~mates & (missing < 0.0)):
                race.rival, race.first_rival = cycles, slot_of_least(where(mates, FAR, missing))
                awaited = awaited & mates
            gap = least(where(awaited, missing, FAR))
        cycles += max(stride, int(gap * closing))


@inlined
def _head_start(world: World) -> int:
    """A dribbler, and the receiver of a called pass, may count on the others to leave the ball."""
    plan, race = world.plan, world.race
    if race.mate == 0:
        return 0
    if world.steps < plan.run_until:
        return TRUST_IN_CALL
    if world.steps < plan.pass_until and race.rival > 0:
        return TRUST_IN_CALL if plan.receiver == world.number - 1 else -1
    return 0


@inlined
def _should_chase(world: World) -> bool:
    race, head_start = world.race, _head_start(world)
    if race.mine <= 1 and race.mate > 0:
        return True
    if race.mine > race.rival + world.tactics.chase_slack + max(head_start, 0):
        return False
    mine = race.mine - head_start
    if mine != race.mate:
        return mine < race.mate
    return world.ball.distance < world.mate_gap + LEVEL or race.rival <= mine + CLOSE_FINISH


@inlined
def _judge_race(world: World) -> None:
    race, ball, runners = world.race, world.ball, expect_a_race(world)
    _time_others(world, runners)
    race.mine = 0
    if not ball.kickable:
        limit = min(min(race.mate, race.rival) + RUNNERS_UP, TOO_LATE - 1)
        race.mine, step = quickest(world, kick_reach(world.server, world.kind), limit)
        race.verb, race.power, race.angle, race.place = step
    if race.mine < min(race.mate, race.rival):
        race.contact = ball_after(world, race.mine)
    first = min(race.mine, race.mate)
    # A close race changes nobody's mind about who is attacking.
    if abs(first - race.rival) > 1 or (first == 0) != (race.rival == 0):
        race.ours = first < race.rival
    race.chasing, race.course = _should_chase(world), ball_after(world, TOO_LATE)
    race.judged_at = world.steps
    race.blocker = NO_ONE
    # However far off the team's nearest player is, they go, since the rival may never play it.
    is_near = ball.distance < max(world.budget.involved_within, world.mate_gap + LEVEL)
    if race.rival <= min(first, HORIZON) and is_near:
        _find_blocker(world, runners)


@inlined
def _has_a_stake(world: World) -> bool:
    race, budget = world.race, world.budget
    contends = race.chasing | (race.mine <= min(race.mate, race.rival) + CONTENDING)
    near = budget.involved_within if world.number == 1 else budget.contests_within
    return contends | (race.blocker == world.number - 1) | (world.ball.distance < near)


@inlined
def _is_stale(world: World) -> bool:
    is_old = world.steps - world.race.judged_at >= world.budget.race_cycles
    moved = squared(ball_after(world, TOO_LATE) - world.race.course) > NEW_COURSE**2
    return is_old | moved | (_has_a_stake(world) & (world.mode == Mode.PLAY_ON))


@inlined
def follow_race(world: World, attentive: bool) -> None:
    race = world.race
    elapsed, race.counted_at = world.steps - race.counted_at, world.steps
    if attentive and _is_stale(world):
        _judge_race(world)
        return
    race.mate = race.mate if race.mate == TOO_LATE else max(0, race.mate - elapsed)
    race.rival = race.rival if race.rival == TOO_LATE else max(0, race.rival - elapsed)
    race.mine, race.chasing = TOO_LATE, False
    race.contact = ball_after(world, min(race.mate, race.rival, HORIZON))
    if race.blocker == world.number - 1:
        race.blocker = NO_ONE
