"""A log as users analyse it: real arrays, words instead of codes, and a list of events."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.arena.logs.events import Event, tell
from evoleven.arena.logs.game_log import GameLog, State


@dataclass(frozen=True, repr=False, eq=False)
class Recording:
    """Each array has a row for each logged cycle. Players are the left 1 to 11, then the right."""

    names: tuple[str, str]
    events: list[Event]
    time: NDArray[np.int64]
    mode: NDArray[np.object_]
    score: NDArray[np.int64]
    ball: NDArray[np.float64]
    ball_velocity: NDArray[np.float64]
    players: NDArray[np.float64]
    present: NDArray[np.bool_]
    body: NDArray[np.float32]
    neck: NDArray[np.float32]
    stamina: NDArray[np.float32]
    cells: NDArray[np.int32]
    actions: NDArray[np.object_]

    def __repr__(self) -> str:
        return f"Recording({self.names}, {len(self.time)} cycles, {len(self.events)} events)"


def recording_of(log: GameLog) -> Recording:
    return Recording(
        names=log.names,
        events=tell(log.before_shoot_out()).events,
        time=log.time,
        mode=log.mode,
        score=log.goals,
        ball=_as_pairs(log.ball),
        ball_velocity=_as_pairs(log.ball_velocity),
        players=_as_pairs(log.place),
        present=log.flagged(State.STAND),
        body=log.body,
        neck=log.neck,
        stamina=log.stamina,
        cells=log.cell,
        actions=np.hstack([_action_names(log, side) for side in range(2)]),
    )


def _as_pairs(vectors: NDArray[np.complex128]) -> NDArray[np.float64]:
    return np.stack([vectors.real, vectors.imag], axis=-1)


def _action_names(log: GameLog, side: int) -> NDArray[np.object_]:
    names = legend.actions if (legend := log.legends[side]) else ()
    chosen = log.action[:, side * TEAM_SIZE : (side + 1) * TEAM_SIZE]
    return np.array([*names, None])[np.where((chosen >= 0) & (chosen < len(names)), chosen, -1)]
