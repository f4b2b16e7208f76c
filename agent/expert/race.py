"""Who gets to the ball first, and who can stand in a rival's way."""

from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.chase import quickest
from evoleven.agent.expert.reach import expect_a_race, shortfalls
from evoleven.agent.expert.state import NO_ONE, TOO_LATE
from evoleven.agent.expert.tracks import are_mates, are_rivals, is_slot, slot_of_least
from evoleven.agent.mind.table import DEFENDER
from evoleven.agent.rules.physics import kick_reach, rolled
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.agent.rules.vectors import clamp, length, resized
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import bits, lanes, least, where

HORIZON = 40
# In metres from the ball
NEAR = 20.0
BLOCKS_WITHIN = 24.0
# Past the first arrival by this many cycles, a player has lost the race anyway.
RUNNERS_UP = 4
TRUST_IN_CALL = 3  # cycles of head start for the receiver whom a passer has named


@inlined
def dribbling_heading(pos: complex) -> complex:
    """Where a rival with the ball is expected to go: down the wing, and then at the goal."""
    wing = clamp((pos.real + HALF_LENGTH - 12.0) / 40.0, 0.0, 0.6)
    return resized(complex(2.0 - HALF_LENGTH, wing * pos.imag) - pos, 1.0)


@inlined
def _find_blocker(world: World) -> None:
    insight, race, tactics = world.insight, world.insight.race, world.insight.tactics
    heading = dribbling_heading(race.contact)
    point = race.contact + heading * tactics.block_distance
    in_open_field = race.contact.real > -30.0
    reluctant = (lanes(insight.roles) == DEFENDER) & are_mates()
    handicap = where(reluctant, tactics.defender_reluctance * in_open_field, 0.0)
    handicap = where(are_mates() & ~is_slot(0), handicap, FAR)
    cycles = race.rival
    while True:
        missing = shortfalls(insight.runners, point, cycles) + handicap
        gap = least(missing)
        if gap < 0.0 or point.real < 4.0 - HALF_LENGTH or cycles > race.rival + HORIZON:
            break
        skipped = min(1 + int(gap / (1.0 + tactics.block_speed)), RUNNERS_UP)
        point, cycles = point + heading * (tactics.block_speed * skipped), cycles + skipped
    race.blocker, race.block_point = slot_of_least(missing), point


@inlined
def _time_others(world: World) -> None:
    race, ball = world.insight.race, world.ball
    mates = are_mates() & ~is_slot(world.number - 1) & ~is_slot(0)
    race.mate = race.rival = TOO_LATE
    race.first_mate = race.first_rival = NO_ONE
    patience = RUNNERS_UP if world.number == 1 or race.chasing else int(ball.distance < NEAR)
    pos, vel, due = ball.pos, ball.vel, 0
    awaited, closing = mates | are_rivals(), 1.0 / (length(ball.vel) + 1.1)
    for cycles in range(HORIZON):
        if min(race.mate, race.rival) == TOO_LATE:
            race.contact = pos
        if cycles >= due:
            missing = where(awaited, shortfalls(world.insight.runners, pos, cycles), FAR)
            if bits(mates & (missing < 0.0)):
                race.mate, race.first_mate = cycles, slot_of_least(where(mates, missing, FAR))
                awaited = awaited & ~mates
            if bits(~mates & (missing < 0.0)):
                race.rival, race.first_rival = cycles, slot_of_least(where(mates, FAR, missing))
                awaited = awaited & mates
            # Nobody can close the gap faster than the ball and a sprint together.
            due = cycles + int(least(where(awaited, missing, FAR)) * closing)
        if cycles >= min(max(race.mate, race.rival), min(race.mate, race.rival) + patience):
            break
        pos, vel = pos + vel, vel * world.server.ball_decay


@kernel
def judge_race(world: World) -> None:
    insight, race, ball = world.insight, world.insight.race, world.ball
    me = world.number - 1
    expect_a_race(world)
    _time_others(world)
    race.mine = 0
    if not ball.kickable:
        limit = min(min(race.mate, race.rival) + RUNNERS_UP, TOO_LATE - 1)
        race.mine, _ = quickest(world, kick_reach(world.server, world.kind), limit)
    if race.mine < min(race.mate, race.rival):
        race.contact = ball.pos + ball.vel * rolled(world.server, race.mine)
    first = min(race.mine, race.mate)
    if abs(first - race.rival) > 1 or (first == 0) != (race.rival == 0):
        race.ours = first < race.rival
    head_start = 0
    if world.steps < insight.pass_until and race.rival > 0 and race.mate > 0:
        head_start = TRUST_IN_CALL if insight.receiver == me else -1
    if world.steps < insight.run_until and race.mate > 0:
        head_start = TRUST_IN_CALL
    mine = race.mine - head_start
    level = mine == race.mate and (ball.distance < world.mate_gap + 1.0 or race.rival <= mine + 2)
    in_time = race.mine <= race.rival + insight.tactics.chase_slack + max(head_start, 0)
    race.chasing = ((mine < race.mate or level) and in_time) or (race.mine <= 1 and race.mate > 0)
    race.blocker = NO_ONE
    if race.rival <= first and race.rival < TOO_LATE and ball.distance < BLOCKS_WITHIN:
        _find_blocker(world)
