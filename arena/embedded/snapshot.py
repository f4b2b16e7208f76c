"""What can be seen of an embedded match after each step: the game, and the minds."""

from typing import Annotated, Any

import numpy as np

from evoleven.agent.beliefs.world import OPTION_NAMES, Option, World
from evoleven.agent.rules.pitch import PLAYERS
from evoleven.arena.engine.state import GameState
from evoleven.base.jit import inlined, kernel
from evoleven.base.records import Array, Record


class Weighing(Record):
    """What a player with the ball knew and weighed, in their team's frame and `Tracks`' slots."""

    me: complex
    options: Annotated[Array[Option], len(OPTION_NAMES)]
    x: Annotated[Array[np.float32], PLAYERS]
    y: Annotated[Array[np.float32], PLAYERS]
    age: Annotated[Array[np.float32], PLAYERS]


class Snapshot(Record):
    """The game after a step, and what each player thought before that step."""

    game: GameState
    cells: Annotated[Array[int], PLAYERS]
    actions: Annotated[Array[int], PLAYERS]
    plays: Annotated[Array[int], PLAYERS]  # the kind of option carried out
    balls: Annotated[Array[complex], PLAYERS]  # where each last took it to be, in their frame
    ball_ages: Annotated[Array[int], PLAYERS]
    on_ball: Annotated[Array[np.uint8], PLAYERS]
    weighings: Annotated[Array[Weighing], PLAYERS]  # of those on the ball; the rest are stale


@inlined
def _note_weighing(weighing: Weighing, world: World) -> None:
    weighing.me = world.me.pos
    for kind in range(len(OPTION_NAMES)):
        weighing.options[kind] = world.options[kind]
    for slot in range(PLAYERS):
        weighing.x[slot], weighing.y[slot] = world.tracks.x[slot], world.tracks.y[slot]
        weighing.age[slot] = world.tracks.age[slot]


@kernel
def take_snapshot(match: Any, snapshot: Snapshot) -> None:
    snapshot.game = match.game
    for index in range(PLAYERS):
        world = match.worlds[index]
        snapshot.cells[index], snapshot.actions[index] = world.cell, world.action
        snapshot.plays[index] = world.plan.played
        rested = world.steps - world.updated_at
        snapshot.balls[index], snapshot.ball_ages[index] = world.ball.pos, world.ball.age + rested
        snapshot.on_ball[index] = world.ball.kickable and rested == 0
        if snapshot.on_ball[index]:
            _note_weighing(snapshot.weighings[index], world)
