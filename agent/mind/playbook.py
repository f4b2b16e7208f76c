"""A team in compiled form, shared by its players."""

from typing import Annotated

import numpy as np

from evoleven.agent.beliefs.positioning import Positioning
from evoleven.agent.mind.table import MAX_ACTIONS, MAX_CELLS
from evoleven.agent.rules.pitch import ROLES
from evoleven.base.records import Array, Record

# When a player asks for a command from outside, instead of looking up the table
NEVER_ASKS, ASKS_IN_PLAY, ALWAYS_ASKS = range(3)


class Playbook(Record):
    cells: int
    with_ball_place: bool  # whether the paper's fifth feature is in use
    with_duty: bool
    user_cells: int  # the product of the sizes of the user's features
    asks: int
    unasking: int  # a bit for each player, by number from 1, who decides alone all the same
    feature_hook: int  # addresses
    action_hook: int
    params_at: int
    param_count: int
    # For each of the team's actions: an Action, a FinerAction, or after those one of the user's
    skills: Annotated[Array[np.int16], MAX_ACTIONS]
    tables: Annotated[Array[np.int16], len(ROLES) * MAX_CELLS]  # role after role
    positioning: Positioning
