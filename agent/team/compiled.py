"""A team as the records that compiled code plays with."""

from functools import cache, lru_cache
from math import prod
from typing import Any

from evoleven.agent.beliefs.budget import EXPERT, PLAIN, Budget, keener
from evoleven.agent.beliefs.world import World
from evoleven.agent.mind.hooks import ACTION_HOOK, FEATURE_HOOK, THINK_HOOK, address_of
from evoleven.agent.mind.playbook import ALWAYS_ASKS, ASKS_IN_PLAY
from evoleven.agent.mind.table import BUILT_IN_ACTIONS, DUTY, FEATURES, FIRST_USER_SKILL
from evoleven.agent.mind.think import think
from evoleven.agent.rules.pitch import ROLES, TEAM_SIZE
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.scouting import rank_of
from evoleven.agent.team.team import Tactics, Team, TeamSettings
from evoleven.agent.team.triangles import positioning_of
from evoleven.base.records import copy_records, new_array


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
    """`playbook` is an array of one. It holds addresses, so use it here and while `team` lives."""
    own_features, own_actions = team.own_features, team.own_actions
    playbook["cells"] = team.cells
    playbook["params_at"], playbook["param_count"] = team.params.ctypes.data, len(team.params)
    if team.in_python:
        playbook["asks"] = ASKS_IN_PLAY if team.in_python.hand_coded else ALWAYS_ASKS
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


@lru_cache(maxsize=16)
def fresh_worlds(formation: Formation, settings: TeamSettings, tactics: Any) -> Any:
    """The beliefs of the eleven before they have sensed anything. Copy them; never write."""
    worlds, numbers = new_array(World, TEAM_SIZE), range(1, TEAM_SIZE + 1)
    worlds["number"], worlds["role"] = numbers, formation.roles
    worlds["start"] = worlds["home"] = formation.start
    worlds["roles"][:, :TEAM_SIZE] = formation.roles
    worlds["kind_rank"] = [rank_of(formation.roles, number) for number in numbers]
    worlds["budget"] = keener(budget_of(tactics), settings.keenness)
    worlds["settings"] = tuple(vars(settings).values())
    worlds["tactics"] = tuple(vars(tactics or Tactics()).values())
    return worlds


def new_world(formation: Formation, settings: TeamSettings, tactics: Any, number: int) -> World:
    """Those of player `number`, from 1 to 11."""
    worlds = new_array(World, 1)
    copy_records(worlds, fresh_worlds(formation, settings, tactics)[number - 1 : number])
    return worlds[0]
