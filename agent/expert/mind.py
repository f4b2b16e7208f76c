"""One cycle of an expert's thought. The table still chooses each field player's action."""

from typing import Any

from agent.command import Command, wait
from agent.crowd import wants_crowd
from agent.expert.gaze import look_about
from agent.expert.goalie import guard, keep_goal
from agent.expert.on_ball import weigh_options
from agent.expert.race import judge_race
from agent.expert.restarts import play_restart
from agent.expert.shape import find_homes, run_to
from agent.expert.state import NO_ONE
from agent.expert.talk import listen, speak
from agent.expert.tracks import sum_up_tracks, track_players
from agent.hooks import action_hook_at, feature_hook_at
from agent.memory import track_self_and_ball
from agent.mind import consult_table, is_hand_coded, order, study_crowd
from agent.modes import Mode, is_restart
from agent.percept import OURS, Percept
from agent.playbook import Playbook
from agent.restarts import must_leave_ball
from agent.skills.running import turn_by
from agent.world import NOT_CONSULTED, World
from evoleven_base.jit import entry_point, inlined, kernel

SEARCH_TURN = 100.0


@inlined
def _observe(world: World, percept: Percept, playbook: Playbook) -> None:
    insight, ball = world.insight, world.ball
    track_self_and_ball(world, percept)
    if wants_crowd(world):
        study_crowd(world, percept.others)
    track_players(world, percept.others)
    listen(world, percept)
    sum_up_tracks(world)
    judge_race(world)
    if world.mode != Mode.PLAY_ON:
        # A stoppage names the side that offended.
        insight.race.ours = (world.mode_side == OURS) == is_restart(world.mode)
        insight.race.contact, insight.race.blocker = ball.pos, NO_ONE
        insight.run_until = insight.pass_until = 0
    if world.number != 1:
        find_homes(world, playbook)
    insight.chosen = NO_ONE
    insight.held_for = insight.held_for + 1 if ball.kickable and world.mode == Mode.PLAY_ON else 0
    if insight.held_for:
        weigh_options(world)


@kernel
def _hand_coded(world: World) -> Command:
    if world.mode != Mode.PLAY_ON:
        return play_restart(world)
    if not world.ball.known:
        return turn_by(world, SEARCH_TURN)
    if world.number != 1:
        return run_to(world, world.home, False)
    return guard(world) if must_leave_ball(world) else keep_goal(world)


@entry_point
def think(world: World, percept: Percept, playbook: Any, features: int, actions: int) -> int:
    """Fill `world.orders`. `features` and `actions` are the addresses of the team's hooks."""
    _observe(world, percept, playbook)
    world.cell = world.action = NOT_CONSULTED
    if world.me.frozen:
        command = wait()
    elif is_hand_coded(world):
        command = _hand_coded(world)
    else:
        command = consult_table(world, playbook, feature_hook_at(features), action_hook_at(actions))
    order(world, command)
    look_about(world)
    speak(world)
    return 0
