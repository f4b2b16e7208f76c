"""A team as the records that compiled code plays with."""

from functools import cache
from math import prod
from typing import Any

from evoleven.agent.beliefs.budget import EXPERT, PLAIN, Budget
from evoleven.agent.beliefs.world import World
from evoleven.agent.mind.hooks import ACTION_HOOK, FEATURE_HOOK, THINK_HOOK, address_of
from evoleven.agent.mind.table import BUILT_IN_ACTIONS, DUTY, FEATURES, FIRST_USER_SKILL
from evoleven.agent.mind.think import think
from evoleven.agent.rules.pitch import ROLES, TEAM_SIZE
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.scouting import rank_of
from evoleven.agent.team.team import Tactics, Team, TeamSettings
from evoleven.agent.team.triangles import positioning_of
from evoleven.base.records import copy_records, new


@cache
def think_address() -> int:
    return address_of(think, THINK_HOOK)


def hooks_for(team: Team) -> tuple[Any, Any]:
    """The user's features and actions, compiled if need be. None where the team has none."""
    features, actions = tuple(each.name for each in team.own_features), team.own_actions
    if not (features or actions):
        return None, None

    from evoleven.agent.extend.compose import compiled_hook

    return (
        compiled_hook(team.modules, "feature", features, FEATURE_HOOK.signature)
        if features
        else None,
        compiled_hook(team.modules, "action", actions, ACTION_HOOK.signature) if actions else None,
    )


def fill_playbook(playbook: Any, team: Team) -> None:
    """`playbook` is an array of one. It holds addresses, so it is of use in this process only."""
    own_features, own_actions = team.own_features, team.own_actions
    playbook["cells"] = team.cells
    playbook["with_ball_place"] = FEATURES[-1] in team.features
    playbook["with_duty"] = DUTY in team.features and DUTY not in own_features
    playbook["user_cells"] = prod(len(each.values) for each in own_features)
    features, actions = hooks_for(team)
    playbook["feature_hook"] = address_of(features, FEATURE_HOOK) if features else 0
    playbook["action_hook"] = address_of(actions, ACTION_HOOK) if actions else 0
    playbook["skills"][0, : len(team.actions)] = [
        FIRST_USER_SKILL + own_actions.index(name)
        if name in own_actions
        else BUILT_IN_ACTIONS.index(name)
        for name in team.actions
    ]
    playbook["tables"][0, : len(ROLES) * team.cells].reshape(len(ROLES), -1)[:] = team.tables
    copy_records(playbook["positioning"], positioning_of(team.formation))


def budget_of(tactics: Any) -> Budget:
    return EXPERT if tactics else PLAIN


def new_world(formation: Formation, settings: TeamSettings, tactics: Any, number: int) -> World:
    """The beliefs of player `number`, from 1 to 11, before they have sensed anything."""
    world: Any = new(World, number=number, role=formation.roles[number - 1])
    world["start"] = world["home"] = formation.start[number - 1]
    world["roles"][:TEAM_SIZE] = formation.roles
    world["kind_rank"] = rank_of(formation.roles, number)
    world["budget"] = budget_of(tactics)
    world["settings"] = tuple(value for _, value in settings)
    world["tactics"] = tuple(value for _, value in tactics or Tactics())
    return world
