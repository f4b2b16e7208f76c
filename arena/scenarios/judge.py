"""When an episode ends, and what it has earned. The order is that of rcssserver's keepaway."""

from evoleven.agent.beliefs.world import FAR
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import HALF_LENGTH, TEAM_SIZE
from evoleven.agent.rules.vectors import length
from evoleven.arena.engine.fouls import can_kick
from evoleven.arena.engine.state import GameState
from evoleven.arena.scenarios.task import LEFT_TEAM, RIGHT_TEAM, Ending, Episode, Region, Task
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import each_bit

_RIGHT_GOALIE = TEAM_SIZE


@inlined
def _is_inside(box: Region, pos: complex) -> bool:
    return box.low.real <= pos.real <= box.high.real and box.low.imag <= pos.imag <= box.high.imag


@inlined
def _whistled(game: GameState, task: Task, episode: Episode) -> Ending:
    is_opening = not episode.in_play and (game.mode, game.mode_side) == (task.mode, task.mode_side)
    if game.mode == Mode.PLAY_ON or is_opening or not task.ends_at_whistle:
        return Ending.NONE
    if game.mode in (Mode.KICK_IN.value, Mode.CORNER_KICK.value, Mode.GOAL_KICK.value):
        return Ending.OUT
    return Ending.STOPPED


@inlined
def _ending(game: GameState, task: Task, episode: Episode, touching: int) -> Ending:
    if task.ends_at_goal and game.left_goals + game.right_goals:
        return Ending.GOAL if game.left_goals else Ending.CONCEDED
    if game.mode == Mode.TIME_OVER:
        return Ending.FULL_TIME
    if not _is_inside(task.area, game.ball.pos):
        return Ending.OUT
    if task.most_taken and (episode.taken_for >= task.most_taken or touching >> _RIGHT_GOALIE & 1):
        return Ending.CAPTURED
    whistled = _whistled(game, task, episode)
    if whistled != Ending.NONE:
        return whistled
    if 0 < task.most_untouched <= episode.untouched_for:
        return Ending.UNTOUCHED
    return Ending.OUT_OF_TIME if 0 < task.most_cycles <= episode.cycles else Ending.NONE


@kernel
def progress(game: GameState, task: Task) -> float:
    """The reward for where things stand, of which only changes are paid."""
    rewards, ball, nearest = task.rewards, game.ball.pos, FAR
    for index in each_bit(task.players & LEFT_TEAM):
        nearest = min(nearest, length(game.players[index].pos - ball))
    return -rewards.ball_to_goal * length(HALF_LENGTH - ball) - rewards.player_to_ball * nearest


@kernel
def judge(game: GameState, task: Task, episode: Episode) -> None:
    """Call after each cycle."""
    touching, rewards = 0, task.rewards
    for index in each_bit(task.players):
        touching |= can_kick(game, game.players[index]) << index
    episode.cycles += 1
    episode.in_play |= game.mode == Mode.PLAY_ON
    episode.untouched_for = 0 if touching else episode.untouched_for + 1
    episode.ending = _ending(game, task, episode, touching).value
    if touching:
        episode.taken_for = episode.taken_for + 1 if touching & RIGHT_TEAM else 0
    episode.earned = (
        rewards.goal * game.left_goals
        + rewards.conceded * game.right_goals
        + rewards.captured * (episode.ending == Ending.CAPTURED)
        + rewards.out * (episode.ending == Ending.OUT)
        + rewards.cycle * episode.cycles
        + (progress(game, task) - episode.progress_at_start)
    )
