"""What the page is told of our players' minds: choices, beliefs, options, and words for them."""

from typing import Any

import numpy as np

from evoleven.agent.beliefs.memory import BALL_MEMORY_CYCLES
from evoleven.agent.beliefs.tracks import FORGOTTEN_AFTER
from evoleven.agent.beliefs.world import OPTION_NAMES
from evoleven.arena.logs import thoughts
from evoleven.arena.logs.game_log import GameLog, Legend
from evoleven.arena.logs.thoughts import BELIEFS_MESSAGE, WEIGHING_MESSAGE
from evoleven.arena.words import action_in_words, condition_in_words

NOT_LOGGED = -1  # as the age of a belief


def mind_facts(log: GameLog) -> dict[str, Any]:
    return {
        "legends": [legend and _in_words(legend) for legend in log.legends],
        "weighedAt": np.diff(log.thoughts[WEIGHING_MESSAGE].frames, prepend=0).tolist(),
        "kinds": OPTION_NAMES,
        "stepsPerMetre": thoughts.STEPS_PER_METRE,
        "stepsPerGoal": thoughts.STEPS_PER_GOAL,
        "ballLostAfter": BALL_MEMORY_CYCLES,
        "playerLostAfter": FORGOTTEN_AFTER,
    }


def _in_words(legend: Legend) -> dict[str, Any]:
    """Each value of each feature has its words without the ball, and with it."""
    features = [
        (name, [[condition_in_words(name, [it], ball) for ball in (False, True)] for it in values])
        for name, values in legend.features
    ]
    return {"features": features, "actions": list(map(action_in_words, legend.actions))}


def mind_tracks(log: GameLog) -> dict[str, Any]:
    """Choices and `ball.*` have a row for each frame, and the rest one for each weighing."""
    frames, beliefs = log.thoughts[BELIEFS_MESSAGE]
    every = np.zeros(len(log.time), thoughts.BELIEFS)
    every["ball"]["age"] = NOT_LOGGED
    every[frames] = beliefs
    weighings = log.thoughts[WEIGHING_MESSAGE].records
    return {"cell": log.cell, "action": log.action, **_fields(every), **_fields(weighings)}


def _fields(records: Any, prefix: str = "") -> dict[str, Any]:
    if not records.dtype.names:
        return {prefix.removesuffix("."): records}
    return {
        path: values
        for name in records.dtype.names
        for path, values in _fields(records[name], f"{prefix}{name}.").items()
    }
