"""Putting everyone in place for an episode."""

from evoleven.agent.beliefs.world import equip
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.rules.vectors import clamp
from evoleven.arena.embedded.loop import Match, take_the_field
from evoleven.arena.engine.calls import award, resume_play
from evoleven.arena.engine.chance import random_bits, uniform
from evoleven.arena.engine.collisions import survey
from evoleven.arena.engine.motion import face_body
from evoleven.arena.engine.squad import join, set_up
from evoleven.arena.engine.state import GameState, Player
from evoleven.arena.scenarios.judge import progress
from evoleven.arena.scenarios.task import (
    LEFT_TEAM,
    Ending,
    Episode,
    Region,
    Start,
    Task,
    count_of,
    nth_of,
)
from evoleven.base.jit import inlined, kernel
from evoleven.base.lanes import each_bit, lowest_bit

ENDLESS_HALF = -1  # as rcssserver has it; so nobody saves stamina for the rest of a half
# The loop reads each team's budget from its first player, present or not.
_GOALIES = 1 | 1 << TEAM_SIZE


@inlined
def _anywhere_in(game: GameState, box: Region) -> complex:
    x = uniform(game, box.low.real, box.high.real)
    return complex(x, uniform(game, box.low.imag, box.high.imag))


@inlined
def _place(game: GameState, player: Player, start: Start, area: Region) -> None:
    player.pos, player.vel = _anywhere_in(game, start.place), start.velocity
    if start.from_ball:
        pos = player.pos + game.ball.pos
        x = clamp(pos.real, area.low.real, area.high.real)
        player.pos = complex(x, clamp(pos.imag, area.low.imag, area.high.imag))
    face_body(player, uniform(game, start.least_body, start.most_body))
    player.cycles_unseeing = player.view_width
    if start.stamina >= 0.0:
        player.stamina = start.stamina


@inlined
def _any_of(game: GameState, players: int) -> int:
    return nth_of(players, random_bits(game) % count_of(players))


@kernel
def _place_everyone(match: Match, task: Task) -> None:
    game = match.game
    set_up(game)
    game.ball.pos = game.referee.last_ball = _anywhere_in(game, task.ball.place)
    for side in range(2):
        free = team = task.players & LEFT_TEAM << side * TEAM_SIZE
        for index in each_bit(team):
            start = _any_of(game, free) if task.shuffled & team else lowest_bit(free)
            free &= ~(1 << start)
            join(game, index, index % TEAM_SIZE == 0)
            _place(game, game.players[index], task.starts[start], task.area)
            equip(match.worlds[index], game.server, game.players[index].kind)
            match.worlds[index].server.half_time = ENDLESS_HALF
    if task.mode == Mode.PLAY_ON:
        game.ball.vel = task.ball.velocity
        game.referee.toucher = lowest_bit(task.players)  # or a ball that rolls out is dropped
        resume_play(game)
    else:
        award(game, task.mode, task.mode_side, game.ball.pos)
    survey(game)


@kernel
def start_episode(match: Match, fresh: Match, task: Task, episode: Episode) -> None:
    """Only what the players use is copied, since episodes can be short."""
    match.game, match.tally, match.chatter = fresh.game, fresh.tally, fresh.chatter
    match.think, match.lining_up_for, match.chronicle = fresh.think, 0, fresh.chronicle
    for index in each_bit(task.players | _GOALIES):
        match.worlds[index] = fresh.worlds[index]
    match.game.random_state = episode.next_seed  # type: ignore[assignment]
    if task.lines_up:
        take_the_field(match)
    else:
        _place_everyone(match, task)
    episode.next_seed += 1
    episode.cycles = episode.untouched_for = episode.taken_for = episode.choosing = 0
    episode.ending, episode.in_play = Ending.NONE.value, False
    episode.earned = episode.told_earned = 0.0
    episode.progress_at_start = progress(match.game, task)
