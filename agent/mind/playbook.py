"""A team in compiled form, shared by its players."""

from math import prod
from typing import Annotated, Any

import numpy as np

from evoleven.agent.beliefs.positioning import Positioning, positioning_of
from evoleven.agent.beliefs.world import World
from evoleven.agent.expert.scouting import rank_of
from evoleven.agent.mind.table import FEATURES, ROLES
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.team import MAX_CELLS, Team, TeamSettings
from evoleven.base.records import Array, Record, copy_records, new


class Playbook(Record):
    cells: int
    with_ball_place: bool  # whether the paper's fifth feature is in use
    user_cells: int  # the product of the sizes of the user's features
    tables: Annotated[Array[np.int16], len(ROLES) * MAX_CELLS]  # role after role
    positioning: Positioning


def fill_playbook(playbook: Any, team: Team) -> None:
    """`playbook` is an array of one."""
    with_ball_place = team.features[: len(FEATURES)] == FEATURES
    paper_features = FEATURES if with_ball_place else FEATURES[:-1]
    playbook["cells"] = team.cells
    playbook["with_ball_place"] = with_ball_place
    playbook["user_cells"] = team.cells // prod(len(each.values) for each in paper_features)
    playbook["tables"][0, : len(ROLES) * team.cells].reshape(len(ROLES), -1)[:] = team.tables
    copy_records(playbook["positioning"], positioning_of(team.formation))


def new_world(
    formation: Formation, settings: TeamSettings, number: int, tactics: Any = None
) -> World:
    """The beliefs of player `number`, from 1 to 11, before they have sensed anything."""
    world: Any = new(World, number=number, role=formation.roles[number - 1])
    world["start"] = world["home"] = formation.start[number - 1]
    for name, value in settings:
        world["tuning"][name] = value
    if tactics:
        insight = world["insight"]
        insight["active"], insight["kind_rank"] = True, rank_of(formation.roles, number)
        insight["roles"][:TEAM_SIZE] = formation.roles
        insight["tactics"] = tuple(value for _, value in tactics)
    return world
