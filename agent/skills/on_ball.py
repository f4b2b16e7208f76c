"""The actions with the ball. Without it, they wait.

In every cycle with the ball, shots and the ways to keep it are weighed first. An action then makes
the best kick of its own kind. If that has no chance, the player keeps the ball instead. Only
`best_play` and its like choose between kinds.
"""

from evoleven.agent.beliefs.tracks import nearest_slot, other_mates, place_of
from evoleven.agent.beliefs.world import CLEARANCE, DRIBBLE, FAR, HOLD, PASS, SHOT, World
from evoleven.agent.beliefs.worth import SHOOTING_RANGE
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.vectors import length
from evoleven.agent.skills.dribble import (
    run_on,
    weigh_dribbles,
    weigh_holding,
    weigh_running_on,
)
from evoleven.agent.skills.options import drop, exists
from evoleven.agent.skills.passing import promising, receivers_of, weigh_clearances, weigh_passes
from evoleven.agent.skills.running import RIVAL_GOAL, face
from evoleven.agent.skills.shooting import weigh_shots
from evoleven.agent.skills.touch import kick_for, kick_push, kick_to, tee_up
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import each_bit

ALERT_X = 32.0  # beyond which a chance may last one cycle only
# The chance of a second touch, against that of shielding. After one, a third would be dithering.
SECOND_TOUCH = 0.98
THIRD_TOUCH = 0.8
UPFIELD = 80.0  # degrees to either side
ANYWHERE = 180.0
SAME_PLAYER = 3.0  # metres


@kernel
def weigh_own_plays(world: World) -> None:
    """Those that need no mate: keeping the ball, and shots."""
    plan, options = world.plan, world.options
    for kind in range(len(options)):
        drop(options[kind])
    plan.kept, plan.at_ease = 0.0, False
    if (world.mode == Mode.PLAY_ON and world.number != 1) or world.mode == Mode.PENALTY_TAKEN:
        _weigh_keeping(world)
    weigh_shots(world, kick_push(world))


@inlined
def _weigh_keeping(world: World) -> None:
    plan, options = world.plan, world.options
    weigh_running_on(world)
    unhurried = options[DRIBBLE].chance > world.budget.easy_chance and world.ball.pos.real < ALERT_X
    plan.at_ease = unhurried and world.steps - plan.weighed_at < world.budget.easy_cycles
    if not plan.at_ease:
        plan.weighed_at, push = world.steps, kick_push(world)
        weigh_holding(world, push)
        weigh_dribbles(world, push)
        teed_up = world.steps - plan.teed_up_at <= 1
        plan.kept = options[HOLD].chance * (THIRD_TOUCH if teed_up else SECOND_TOUCH)


@inlined
def has_room(world: World) -> bool:
    """To score, within shooting range, and elsewhere to keep the ball."""
    if length(RIVAL_GOAL - world.ball.pos) < SHOOTING_RANGE:
        return world.options[SHOT].chance > world.tactics.shot_chance
    return world.options[DRIBBLE].chance > world.tactics.keep_chance


@inlined
def _best_kind(world: World) -> int:
    best = PASS
    for kind in range(len(world.options)):
        if world.options[kind].worth > world.options[best].worth:
            best = kind
    return best


@inlined
def _keeping_kind(world: World) -> int:
    return DRIBBLE if world.options[DRIBBLE].worth > world.options[HOLD].worth else HOLD


@kernel
def weigh_all(world: World) -> int:
    """The kind of the best option."""
    if not world.plan.at_ease:
        push, receivers = kick_push(world), receivers_of(world)
        to_beat = world.options[_best_kind(world)].worth
        weigh_passes(world, promising(world, receivers, to_beat), push)
        if world.options[_best_kind(world)].worth < 0.0:
            weigh_clearances(world, receivers, ANYWHERE, push)
    return _best_kind(world)


@kernel
def carry_out(world: World, kind: int) -> Command:
    """The option of this kind, as last weighed."""
    plan, option = world.plan, world.options[kind]
    if not (world.ball.kickable and exists(option)):
        return wait()
    plan.played, plan.run_until, plan.pass_until = kind, 0, 0
    if kind == DRIBBLE:
        plan.run_heading, plan.run_until = option.heading, world.steps + option.cycles
    if option.touches == 0:
        return run_on(world) if kind == DRIBBLE else face(world, RIVAL_GOAL)
    if option.touches == 2:
        return tee_up(world, option.velocity, kick_push(world))
    if kind in (PASS, CLEARANCE):
        plan.receiver, plan.pass_until = option.receiver, world.steps + option.cycles
    return kick_for(world, option.velocity, kick_push(world))


@inlined
def _has_a_chance(world: World, kind: int, needed: float) -> bool:
    """Less than `needed` will do for a player who is about to lose the ball anyway."""
    return world.options[kind].chance > min(needed, world.options[_keeping_kind(world)].chance)


@kernel
def drive(world: World) -> Command:
    """Dribble towards the rival goal, or shield the ball if there is no way on."""
    return carry_out(world, _keeping_kind(world))


@kernel
def shoot(world: World) -> Command:
    """Make the best shot, or keep the ball if none has a chance."""
    if _has_a_chance(world, SHOT, world.tactics.shot_chance):
        return carry_out(world, SHOT)
    return drive(world)


@kernel
def kick_out(world: World) -> Command:
    """Kick upfield at full power, to where losing the ball costs least."""
    if world.ball.kickable:
        weigh_clearances(world, 0, UPFIELD, kick_push(world))
    return carry_out(world, CLEARANCE) if exists(world.options[CLEARANCE]) else drive(world)


@kernel
def _pass_by_distance(world: World, preference: float) -> Command:
    """A mate is open if a pass is likely to reach them, and gives little away."""
    if world.plan.at_ease or not world.ball.kickable:
        return drive(world)
    kept_worth, push = world.options[_keeping_kind(world)].worth, kick_push(world)
    bar = kept_worth - world.tactics.pass_sacrifice * abs(kept_worth)
    untried = promising(world, receivers_of(world), bar)
    while untried:
        chosen, best_score = 0, -FAR
        for slot in each_bit(untried):
            score = preference * length(place_of(world.tracks, slot) - world.ball.pos)
            if score > best_score:
                chosen, best_score = slot, score
        untried &= ~(1 << chosen)
        drop(world.options[PASS])
        weigh_passes(world, 1 << chosen, push)
        if world.options[PASS].worth > bar and _has_a_chance(
            world, PASS, world.tactics.pass_chance
        ):
            return carry_out(world, PASS)
    return drive(world)


@kernel
def pass_closest(world: World) -> Command:
    """Pass to the closest mate who is open, or keep the ball if none is."""
    return _pass_by_distance(world, -1.0)


@kernel
def pass_farthest(world: World) -> Command:
    """Pass to the farthest mate who is open, or keep the ball if none is."""
    return _pass_by_distance(world, 1.0)


@kernel
def pass_to(world: World, mate: complex) -> Command:
    """Pass to a mate at this place, leading them if that keeps the ball from rivals."""
    slot = nearest_slot(world, other_mates(world), mate)
    if world.ball.kickable and slot >= 0:
        drop(world.options[PASS])
        if length(place_of(world.tracks, slot) - mate) < SAME_PLAYER:
            weigh_passes(world, 1 << slot, kick_push(world))
        if world.options[PASS].chance > 0.0:
            return carry_out(world, PASS)
    return kick_to(world, mate, world.settings.pass_arrival_speed)


@kernel
def best_play(world: World) -> Command:
    """The shot, pass, dribble, shielding touch or clearance of most worth."""
    return carry_out(world, weigh_all(world)) if world.ball.kickable else wait()


@kernel
def best_of_kind(world: World, kind: int) -> Command:
    """The best option of one kind, or `best_play` if there is none."""
    if not world.ball.kickable:
        return wait()
    best = weigh_all(world)
    return carry_out(world, kind if exists(world.options[kind]) else best)
