"""The built-in teams."""

from collections.abc import Callable
from random import Random

from evoleven.agent.mind.table import BUILT_IN_ACTIONS, DUTY, FEATURES, Action, situations
from evoleven.agent.team.formation_file import load_formation
from evoleven.agent.team.team import Table, Tactics, Team


def _swarm(situation: dict[str, str]) -> Action:
    if situation["kickable"] == "yes":
        return Action.SHOOT
    return Action.LOOK_FOR_BALL if situation["closest"] == "unknown" else Action.INTERCEPT


def _scripted(situation: dict[str, str]) -> Action:
    place, closest = situation["place"], situation["closest"]
    if situation["kickable"] == "yes":
        has_room = situation["advantage"] == "yes"
        if place == "rival":
            return Action.SHOOT
        if place == "middle":
            return Action.DRIVE if has_room else Action.PASS_FARTHEST
        return Action.PASS_FARTHEST if has_room else Action.KICK_OUT
    if closest == "unknown":
        return Action.LOOK_FOR_BALL
    return Action.INTERCEPT if closest == "me" else Action.GO_BACK


def _tabulate(rule: Callable[[dict[str, str]], Action]) -> Table:
    return tuple(int(rule(situation)) for situation in situations(FEATURES))


def _random_table() -> Table:
    # Of the generator's methods, only random() is promised to repeat in every Python.
    generator = Random(0)
    return _tabulate(lambda _: Action(int(generator.random() * len(Action))))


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


def _expert() -> Team:
    features = (*FEATURES[:-1], DUTY)
    table = tuple(BUILT_IN_ACTIONS.index(_expert_action(each)) for each in situations(features))
    formation, actions = load_formation("4-3-3"), BUILT_IN_ACTIONS
    return Team(
        "expert", (table,), formation, features=features, actions=actions, tactics=Tactics()
    )


HAND_WRITTEN: dict[str, Callable[[], Team]] = {
    "random": lambda: Team("random", (_random_table(),)),
    "swarm": lambda: Team("swarm", (_tabulate(_swarm),)),
    "scripted": lambda: Team("scripted", (_tabulate(_scripted),)),
    "expert": _expert,
}
BUILTIN_TEAMS = (*HAND_WRITTEN, "veteran", "champion")
