"""A team in compiled form, shared by its players."""

from typing import Annotated, Any

import numpy as np

from agent.positioning import Positioning, positioning_of
from agent.table import FEATURES, ROLES
from agent.team import MAX_CELLS, Team
from agent.world import World
from evoleven_base.records import Array, Record, new


class Playbook(Record):
    cells: int
    with_ball_place: bool  # whether the paper's fifth feature is in use
    user_cells: int  # the product of the sizes of the user's features
    tables: Annotated[Array[np.int16], len(ROLES) * MAX_CELLS]  # role after role
    positioning: Positioning


def playbook_for(team: Team) -> Playbook:
    with_ball_place = team.features[: len(FEATURES)] == FEATURES
    paper_features = FEATURES if with_ball_place else FEATURES[:-1]
    playbook: Any = new(
        Playbook,
        cells=team.cells,
        with_ball_place=with_ball_place,
        user_cells=team.cells // np.prod([len(feature.values) for feature in paper_features]),
        positioning=positioning_of(team.formation),
    )
    playbook["tables"][: len(ROLES) * team.cells] = np.resize(team.tables, len(ROLES) * team.cells)
    return playbook


def new_world(team: Team, number: int) -> World:
    """The beliefs of player `number`, from 1 to 11, before they have sensed anything."""
    start = team.formation.start[number - 1]
    world: Any = new(World, number=number, role=team.formation.roles[number - 1])
    world["start"] = world["home"] = start
    for name, value in team.settings:
        world["tuning"][name] = value
    return world
