"""The built-in teams."""

from collections.abc import Callable
from random import Random

from agent.table import FEATURES, Action, situations
from agent.team import Table, Team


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
BUILTIN_TEAMS = tuple(_TABLES)


def builtin_team(name: str) -> Team:
    return Team(name, (_TABLES[name],))
