"""The table's nine actions, done with an expert's skills."""

from evoleven.agent.beliefs.world import FAR, World
from evoleven.agent.expert.defence import best_tackle, block, mark, should_tackle
from evoleven.agent.expert.dribble import win_ball
from evoleven.agent.expert.on_ball import carry_out
from evoleven.agent.expert.options import receivers_of, weigh_passes
from evoleven.agent.expert.state import DRIBBLE, PASS, SHOT
from evoleven.agent.expert.support import support
from evoleven.agent.expert.tracks import place_of
from evoleven.agent.mind.table import Action
from evoleven.agent.mind.think import ActionHook, perform
from evoleven.agent.rules.command import Command, wait
from evoleven.agent.rules.vectors import length
from evoleven.agent.skills.kicking import kick_rate
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import each_bit, lowest_bit

LIKELY = 0.8


@kernel
def _pass_by_distance(world: World, preference: float) -> Command:
    """To the closest or farthest mate whom a pass is likely to reach."""
    insight, option = world.insight, world.insight.options[PASS]
    untried = receivers_of(world)
    while untried:
        chosen, best_score = lowest_bit(untried), -FAR
        for slot in each_bit(untried):
            score = preference * length(place_of(insight.tracks, slot) - world.ball.pos)
            if score > best_score:
                chosen, best_score = slot, score
        untried &= ~(1 << chosen)
        option.worth = -FAR
        weigh_passes(world, 1 << chosen, kick_rate(world), insight.kept)
        if option.worth > -FAR and option.chance > LIKELY:
            return carry_out(world, PASS)
    return wait()


@inlined
def perform_expertly(world: World, action: int, action_hook: ActionHook) -> Command:
    insight, has_ball = world.insight, world.ball.kickable
    if action == Action.GO_BACK:
        return support(world) if insight.race.ours else mark(world)
    if action == Action.INTERCEPT and world.ball.known and not has_ball:
        if should_tackle(world):
            return best_tackle(world)
        return win_ball(world) if insight.race.chasing else block(world)
    if action == Action.SHOOT and has_ball and insight.options[SHOT].worth > -FAR:
        return carry_out(world, SHOT)
    if action == Action.DRIVE and has_ball and insight.options[DRIBBLE].worth > -FAR:
        return carry_out(world, DRIBBLE)
    if action in (Action.PASS_CLOSEST.value, Action.PASS_FARTHEST.value) and has_ball:
        return _pass_by_distance(world, 1.0 if action == Action.PASS_FARTHEST else -1.0)
    return perform(world, action, action_hook)
