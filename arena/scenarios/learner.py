"""What a learner sees and does. It all goes through one player's `World`, in either body."""

from typing import Any

from evoleven.agent.beliefs.tracks import FORGOTTEN_AFTER, place_of
from evoleven.agent.beliefs.world import AS_USUAL, World
from evoleven.agent.mind.actions import is_hand_coded
from evoleven.agent.mind.table import Action, FinerAction
from evoleven.agent.mind.think import order
from evoleven.agent.rules.command import Command, catch, dash, kick, tackle, turn
from evoleven.agent.rules.modes import Mode, is_restart
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH
from evoleven.agent.rules.vectors import clamp, direction, length, resized, seen_from
from evoleven.agent.skills.defence import tackle_odds
from evoleven.agent.skills.running import RIVAL_GOAL
from evoleven.arena.scenarios.keepaway import (
    HOLD_BALL,
    has_choice,
    keepaway_command,
    observe_keepaway,
    pass_straight,
    play_ball,
)
from evoleven.arena.scenarios.task import Task, nth_of, slots_of
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import each_bit

# After these comes a pass to each mate, by shirt number.
SKILLS = ("routine", "intercept", "dribble", "shoot", "clear", "tackle", "block", "face_ball")
ROUTINE, INTERCEPT, DRIBBLE, SHOOT, CLEAR, TACKLE, BLOCK, FACE_BALL = range(len(SKILLS))
FIRST_PASS = len(SKILLS)
_MINDS_SKILLS = tuple(
    each.value
    for each in (
        *(Action.GO_BACK, FinerAction.WIN_BALL, Action.DRIVE, Action.SHOOT, Action.KICK_OUT),
        *(FinerAction.TACKLE, FinerAction.BLOCK, Action.LOOK_FOR_BALL),
    )
)

# A command is a score for each verb, and then their arguments, all from -1 to 1.
VERBS = ("dash", "turn", "kick", "tackle", "catch")
ARGUMENTS = ("dash_power", "dash_angle", "turn_angle", "kick_power", "kick_angle", "reach_angle")
_DASH_POWER, _DASH_ANGLE, _TURN_ANGLE, _KICK_POWER, _KICK_ANGLE, _REACH_ANGLE = range(
    _VERBS := len(VERBS), _VERBS + len(ARGUMENTS)
)

OWN_FEATURES = (
    *("x", "y", "facing_x", "facing_y", "speed_ahead", "speed_aside", "stamina", "frozen"),
    *("restart", "kickable", "ball_unseen", "ball_speed_ahead", "ball_speed_aside"),
)
BEARINGS = ("distance", "angle", "cos", "sin")  # of the goal, the ball, and each other player
_OWN, _BEARINGS = len(OWN_FEATURES), len(BEARINGS)
METRES_A_UNIT = 20.0
LARGEST_FEATURE = 10.0
LARGEST_VARIABLE = 180.0


@inlined
def _put(features: Any, at: int, vector: complex) -> None:
    features[at], features[at + 1] = vector.real, vector.imag


@kernel
def _put_bearings(world: World, features: Any, at: int, place: complex) -> None:
    offset = seen_from(place - world.me.pos, world.me.facing)
    _put(features, at, complex(length(offset) / METRES_A_UNIT, direction(offset) / 180.0))
    _put(features, at + 2, resized(offset, 1.0))


@inlined
def _staleness(cycles: float) -> float:
    return min(cycles / FORGOTTEN_AFTER, 1.0)


@kernel
def _observe_football(world: World, task: Task, index: int, features: Any) -> None:
    me, ball, (mates, rivals) = world.me, world.ball, slots_of(task, index)
    _put(features, 0, complex(me.pos.real / HALF_LENGTH, me.pos.imag / HALF_WIDTH))
    _put(features, 2, me.facing)
    _put(features, 4, seen_from(me.vel, me.facing))
    features[6], features[7] = me.stamina / world.server.stamina_max, me.frozen
    features[8], features[9] = world.mode_side * is_restart(world.mode), ball.kickable
    features[10] = _staleness(float(ball.age))
    _put(features, 11, seen_from(ball.vel, me.facing))
    _put_bearings(world, features, _OWN, RIVAL_GOAL)
    _put_bearings(world, features, _OWN + _BEARINGS, ball.pos)
    at = _OWN + 2 * _BEARINGS
    for slot in each_bit(mates | rivals):
        _put_bearings(world, features, at, place_of(world.tracks, slot))
        features[at + _BEARINGS] = _staleness(float(world.tracks.age[slot]))
        at += _BEARINGS + 1


@kernel
def is_open(world: World, task: Task, action: int) -> bool:
    """Whether a skill can do anything now."""
    ball = world.ball
    if task.holds_or_passes:
        return action == HOLD_BALL or has_choice(world)
    if action in (ROUTINE, FACE_BALL):
        return True
    if action in (INTERCEPT, BLOCK):
        return ball.known and not ball.kickable
    if action == TACKLE:
        return not ball.kickable and tackle_odds(world) > 0.0
    if action == DRIBBLE:
        under_way = world.steps < world.plan.run_until
        return world.mode == Mode.PLAY_ON and world.number != 1 and (ball.kickable or under_way)
    return ball.kickable


@kernel
def observe(world: World, task: Task, index: int, features: Any, mask: Any) -> None:
    if task.holds_or_passes:
        observe_keepaway(world, task, index, features)
    else:
        _observe_football(world, task, index, features)
    limit = LARGEST_VARIABLE if task.holds_or_passes else LARGEST_FEATURE
    for at in range(len(features)):
        features[at] = clamp(features[at], -limit, limit)
    for action in range(len(mask)):
        mask[action] = is_open(world, task, action)


@inlined
def _power(world: World, value: float) -> float:
    return (clamp(value, -1.0, 1.0) + 1.0) * (world.server.maxpower / 2)


@inlined
def _angle(value: float) -> float:
    return clamp(value, -1.0, 1.0) * 180.0


@inlined
def _command(world: World, action: Any) -> Command:
    verb = 0
    for other in range(_VERBS):
        verb = other if action[other] > action[verb] else verb
    return (
        dash(_power(world, action[_DASH_POWER]), _angle(action[_DASH_ANGLE])),
        turn(_angle(action[_TURN_ANGLE])),
        kick(_power(world, action[_KICK_POWER]), _angle(action[_KICK_ANGLE])),
        tackle(_angle(action[_REACH_ANGLE])),
        catch(_angle(action[_REACH_ANGLE])),
    )[verb]


@inlined
def _minds_skill(world: World, skill: int) -> int:
    if skill == ROUTINE and is_hand_coded(world):
        return AS_USUAL
    if skill in (ROUTINE, FACE_BALL) and not world.ball.known:
        return FinerAction.SEARCH.value
    return _MINDS_SKILLS[INTERCEPT if skill == DRIBBLE and not world.ball.kickable else skill]


@kernel
def act(world: World, task: Task, index: int, action: Any) -> None:
    """Answer a player who has to choose. A skill that is not open counts as the first."""
    skill = int(action[0]) if not task.by_commands and is_open(world, task, int(action[0])) else 0
    if task.by_commands:
        order(world, _command(world, action))
    elif task.holds_or_passes:
        order(world, play_ball(world, task, index, skill))
    elif skill < FIRST_PASS:
        world.answer = _minds_skill(world, skill)
    else:
        mate = nth_of(slots_of(task, index)[0], skill - FIRST_PASS)
        order(world, pass_straight(world, mate, world.settings.pass_arrival_speed))


@kernel
def must_choose(world: World, task: Task, index: int) -> bool:
    """Whether a player who asks needs the learner. If not, they have now been answered."""
    if task.learners >> index & 1:
        if task.holds_or_passes:
            if has_choice(world):
                return True
        elif world.mode == Mode.PLAY_ON or is_restart(world.mode):
            return True
    if task.drilled >> index & 1:
        order(world, keepaway_command(world, task, index))
    else:
        world.answer = AS_USUAL
    return False
