"""The built-in teams."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random

from evoleven.agent.extend.extension import Extension, load_extension
from evoleven.agent.mind.table import ACTION_NAMES, FEATURES, Action, situations
from evoleven.agent.team.formation import load_formation
from evoleven.agent.team.team import EXPERT_MODULE, Table, Tactics, Team


def _swarm(situation: dict[str, str]) -> Action:
    if situation["kickable"] == "yes":
        return Action.SHOOT
    return Action.LOOK_FOR_BALL if situation["closest"] == "unknown" else Action.INTERCEPT


def _scripted(situation: dict[str, str]) -> Action:
    place, closest = situation["place"], situation["closest"]
    if situation["kickable"] == "yes":
        if place == "rival":
            return Action.DRIVE if situation["advantage"] == "yes" else Action.SHOOT
        has_room = place == "middle" and situation["advantage"] == "yes"
        return Action.DRIVE if has_room else Action.KICK_OUT
    if closest == "unknown":
        return Action.LOOK_FOR_BALL
    presses = closest == "rival" and place == situation["ball"]
    return Action.INTERCEPT if closest == "me" or presses else Action.GO_BACK


def _tabulate(rule: Callable[[dict[str, str]], Action]) -> Table:
    return tuple(int(rule(situation)) for situation in situations(FEATURES))


def _random_table() -> Table:
    # Of the generator's methods, only random() is promised to repeat in every Python.
    generator = Random(0)
    return _tabulate(lambda _: Action(int(generator.random() * len(Action))))


_TABLES = {"random": _random_table(), "swarm": _tabulate(_swarm), "scripted": _tabulate(_scripted)}
BUILTIN_TEAMS = (*_TABLES, "expert", "champion")
CHAMPION = Path(__file__).parent / "champion" / "champion.json"

_DUTIES = {
    "attack": "find_space",
    "defend": "mark",
    "race": "win_ball",
    "stop": "block",
    "tackle": "tackle",
}


def _expert_action(situation: dict[str, str]) -> str:
    if situation["kickable"] == "yes":
        return "best_play"
    return "search" if situation["closest"] == "unknown" else _DUTIES[situation["duty"]]


def _expert(additions: Extension) -> Team:
    features, actions = FEATURES[:-1] + additions.features, ACTION_NAMES + additions.actions
    table = tuple(actions.index(_expert_action(each)) for each in situations(features))
    return Team(
        "expert",
        (table,),
        load_formation("4-3-3"),
        features=features,
        actions=actions,
        modules=additions.modules,
        tactics=Tactics(),
    )


@cache
def builtin_team(name: str) -> Team:
    if name == "champion":
        from evoleven.agent.team.team_file import load_team  # which needs this module's names

        return load_team(CHAMPION)
    if name == "expert":
        return _expert(load_extension([EXPERT_MODULE]))
    return Team(name, (_TABLES[name],))
