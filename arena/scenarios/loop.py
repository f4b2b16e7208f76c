"""Episodes, in the match's own cycle.

A game waits in the middle of a cycle: its players have sensed and thought, and some learners have
yet to choose. A step answers them, ends that cycle, and plays on until the next such moment. The
cycle after an episode's last is begun too, for the sake of what the learners see then.
"""

from typing import Any

from evoleven.agent.beliefs.memory import believe_ball
from evoleven.agent.beliefs.tracks import is_slot, put_where
from evoleven.agent.beliefs.world import World
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.skills.options import drop
from evoleven.arena.embedded.loop import Match, begin_cycle, end_cycle, think_for
from evoleven.arena.embedded.snapshot import take_snapshot
from evoleven.arena.engine.state import GameState
from evoleven.arena.scenarios.judge import judge
from evoleven.arena.scenarios.learner import act, must_choose, observe
from evoleven.arena.scenarios.start import start_episode
from evoleven.arena.scenarios.task import Ending, Episode, Task
from evoleven.base.jit import entry_point, inlined, kernel
from evoleven.base.lanes import each_bit


@kernel
def _tell_truth(world: World, game: GameState, task: Task, index: int) -> None:
    me, player, had_ball = world.me, game.players[index], world.ball.kickable
    side, first = player.side, index - index % TEAM_SIZE
    me.pos, me.vel, me.facing = player.pos * side, player.vel * side, player.facing * side
    believe_ball(world, game.ball.pos * side, game.ball.vel * side)
    for other in each_bit(task.players):
        slot = (other + first) % PLAYERS
        put_where(world.tracks, is_slot(slot), game.players[other].pos * side, 0.0)
    if not had_ball:  # so these were weighed at some earlier touch
        for kind in range(len(world.options)):
            drop(world.options[kind])
            world.options[kind].touches = 0


@inlined
def _begin(match: Match, sides: Any, task: Task, episode: Episode) -> None:
    match.awake, match.asking = begin_cycle(match, sides, task.players)
    for index in each_bit(match.asking):
        world = match.worlds[index]
        if task.sees_truth and task.learners >> index & 1:
            _tell_truth(world, match.game, task, index)
        episode.choosing |= must_choose(world, task, index) << index


@kernel
def _play_on(
    match: Match, sides: Any, task: Task, episode: Episode, begun: bool, film: Any
) -> None:
    while True:
        if not begun:
            if episode.cycles < len(film):
                take_snapshot(match, film[episode.cycles])
            _begin(match, sides, task, episode)
        if episode.choosing or episode.ending != Ending.NONE:
            return
        think_for(match, sides, match.asking)
        end_cycle(match, sides, match.awake)
        judge(match.game, task, episode)
        begun = False


@inlined
def _seated(task: Task, episode: Episode) -> int:
    """The learners whom the rows of a step's arrays stand for."""
    waiting = episode.choosing if episode.choosing else task.learners
    return waiting & -waiting if task.one_at_a_time else task.learners


@inlined
def _answer(match: Match, task: Task, episode: Episode, actions: Any) -> None:
    seated, row = _seated(task, episode), 0
    for index in each_bit(seated):
        if episode.choosing >> index & 1:
            act(match.worlds[index], task, index, actions[row])
        row += 1  # noqa: SIM113
    episode.choosing &= ~seated


@inlined
def _show(match: Match, task: Task, episode: Episode, observations: Any, masks: Any) -> None:
    row = 0
    for index in each_bit(_seated(task, episode)):
        observe(match.worlds[index], task, index, observations[row], masks[row])
        row += 1  # noqa: SIM113


@entry_point
def step_all(
    tasks: Any,
    fresh: Any,
    sides: Any,
    matches: Any,
    episodes: Any,
    actions: Any,
    observations: Any,
    masks: Any,
    film: Any,
) -> None:
    """Step each game, or start it again if its ending has been told.

    `actions`, `observations` and `masks` have a row for each game and learner. `film` takes a
    snapshot of each cycle that it has room for.
    """
    task = tasks[0]
    for at in range(len(matches)):
        match, episode = matches[at], episodes[at]
        goes_on = episode.told_ending == Ending.NONE
        if goes_on:
            _answer(match, task, episode, actions[at])
        else:
            start_episode(match, fresh[0], task, episode)
        _play_on(match, sides, task, episode, goes_on, film)
        _show(match, task, episode, observations[at], masks[at])
        # A start tells nothing, so what came before the first choice is told by the first step.
        episode.told_ending = episode.ending * goes_on
        episode.reward = (episode.earned - episode.told_earned) * goes_on
        episode.told_earned += episode.reward
