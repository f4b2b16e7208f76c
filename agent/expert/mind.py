"""One cycle of an expert's thought. The table still chooses each field player's action."""

from evoleven.agent.beliefs.memory import CLOSE, track_self_and_ball
from evoleven.agent.beliefs.world import NOT_CONSULTED, World
from evoleven.agent.expert.gaze import look_about, search_for_ball
from evoleven.agent.expert.goalie import guard, keep_goal
from evoleven.agent.expert.on_ball import weigh_options
from evoleven.agent.expert.paper_actions import perform_expertly
from evoleven.agent.expert.race import judge_race
from evoleven.agent.expert.restarts import play_restart
from evoleven.agent.expert.shape import find_homes, run_to
from evoleven.agent.expert.state import NO_ONE
from evoleven.agent.expert.talk import listen, speak
from evoleven.agent.expert.tracks import sum_up_tracks, track_players
from evoleven.agent.mind.hooks import action_hook_at, feature_hook_at
from evoleven.agent.mind.playbook import Playbook
from evoleven.agent.mind.think import consult_table, is_hand_coded, order, study_crowd
from evoleven.agent.rules.command import Command, Verb, wait
from evoleven.agent.rules.modes import Mode, is_restart
from evoleven.agent.sense.percept import OURS, Percept
from evoleven.agent.skills.restarts import must_leave_ball
from evoleven.base.jit import entry_point, inlined, kernel

# Metres from the ball beyond which every other sight will do, for one who waits and one who runs
IDLE_BEYOND = 24.0
REMOTE_BEYOND = 34.0


@inlined
def _observe(world: World, percept: Percept) -> None:
    track_self_and_ball(world, percept)
    studies = percept.saw and world.insight.studies
    if studies and (world.sights & 1 == 0 or world.ball.distance < CLOSE):
        study_crowd(world, percept.others)
    track_players(world, percept.others, studies)
    listen(world, percept)
    world.insight.studies = world.ball.distance < IDLE_BEYOND or world.sights & 1 == 1


@inlined
def _keeps_on(world: World) -> bool:
    """Far from the ball, a player who is running or waiting thinks again at the next sight."""
    orders, insight = world.orders, world.insight
    steady = orders.verb == Verb.WAIT or (orders.verb == Verb.DASH and orders.angle == 0.0)
    called = insight.receiver == world.number - 1 and world.steps < insight.pass_until
    unhurried = world.ball.distance > insight.tactics.narrow_within and not insight.race.chasing
    remote = world.ball.distance > (IDLE_BEYOND if orders.verb == Verb.WAIT else REMOTE_BEYOND)
    saw = world.steps == world.saw_at and not (remote and world.ball.known and world.sights & 1)
    news = saw or world.steps == world.mode_since
    return steady and unhurried and not (called or news or world.goalie_holds_ball)


@inlined
def _size_up(world: World, playbook: Playbook) -> None:
    insight, ball = world.insight, world.ball
    sum_up_tracks(world)
    judge_race(world)
    if world.mode != Mode.PLAY_ON:
        # A stoppage names the side that offended.
        insight.race.ours = (world.mode_side == OURS) == is_restart(world.mode)
        insight.race.contact, insight.race.blocker = ball.pos, NO_ONE
        insight.run_until = insight.pass_until = 0
    if world.number != 1:
        find_homes(world, playbook)
    insight.chosen = insight.marked = NO_ONE
    insight.held_for = insight.held_for + 1 if ball.kickable and world.mode == Mode.PLAY_ON else 0
    if insight.held_for:
        weigh_options(world)


@kernel
def _hand_coded(world: World) -> Command:
    if world.mode != Mode.PLAY_ON:
        return play_restart(world)
    if not world.ball.known:
        return search_for_ball(world)
    if world.number != 1:
        return run_to(world, world.home, False)
    return guard(world) if must_leave_ball(world) else keep_goal(world)


@entry_point
def think(world: World, percept: Percept, playbook: Playbook, features: int, actions: int) -> int:
    """Fill `world.orders`. `features` and `actions` are the addresses of the team's hooks."""
    _observe(world, percept)
    if _keeps_on(world):
        world.orders.neck_turn = 0.0
        speak(world)
        return 0
    _size_up(world, playbook)
    world.cell = world.action = NOT_CONSULTED
    if world.me.frozen:
        command = wait()
    elif is_hand_coded(world):
        command = _hand_coded(world)
    else:
        action = consult_table(world, playbook, feature_hook_at(features))
        command = perform_expertly(world, action, action_hook_at(actions))
    order(world, command)
    look_about(world)
    speak(world)
    return 0
