"""What clients may send, as rcssserver reads it. Text in, requests out, no I/O.

Any text at all gives requests or a `Refusal`, and every number in a request is finite.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

MAX_DATAGRAM = 8192
_LARGEST_NUMBER = 1e6  # far past every limit of the game


class Refusal(Exception):
    """The argument is the reason, as in `(error REASON)`."""


class Init(NamedTuple):
    team: str
    version: int
    goalie: bool


class Reconnect(NamedTuple):
    team: str
    number: int


_NUMBER = r"[+-]?(?:\d*\.\d+|\d+)(?:[eE][+-]?\d+)?"
_SAID = r"[\w ().+*/?<>-]+"
_SHORTHANDS = {
    "NUMBER": f"({_NUMBER})",
    "WHOLE": r"([+-]?\d{1,9})",
    "TEAM": r"([\w-]+)",
    " ": r"\s+",
    "<": r"\s*\(\s*",
    ">": r"\s*\)",
}
_ARGUMENTS = {
    "dash": " NUMBER(?: NUMBER)?",
    "turn": " NUMBER",
    "turn_neck": " NUMBER",
    "change_focus": " NUMBER NUMBER",
    "kick": " NUMBER NUMBER",
    "long_kick": " NUMBER NUMBER",
    "catch": " NUMBER",
    "move": " NUMBER NUMBER",
    "tackle": " NUMBER(?: (on|off|true|false))?",
    "change_view": " (narrow|normal|wide)(?: (high|low))?",
    "pointto": " (?:off|NUMBER NUMBER)",
    "attentionto": " (?:off|TEAM WHOLE)",
    "ear": "<(on|off)(?: TEAM)??(?: (partial|complete|p|c))?>",
    "clang": "<ver WHOLE WHOLE>",
    "compression": " WHOLE",
    **dict.fromkeys(("sense_body", "score", "bye", "done", "synch_see", "gaussian_see"), ""),
}


def _pattern(arguments: str) -> re.Pattern[str]:
    expanded = re.sub("|".join(_SHORTHANDS), lambda word: _SHORTHANDS[word[0]], arguments + ">")
    return re.compile(expanded, re.ASCII)


_COMMANDS = {name: _pattern(arguments) for name, arguments in _ARGUMENTS.items()}
# Without quotes, a message runs to the last bracket that it can reach.
_COMMANDS["say"] = re.compile(rf'\s*"({_SAID})"\s*\)| ({_SAID})\)', re.ASCII)
_NUMERIC = frozenset(name for name, arguments in _ARGUMENTS.items() if "NUMBER" in arguments)
_TWO_LEGS = _pattern("(?:<[lr] NUMBER NUMBER>){1,2}")
_HEAD = re.compile(r"\s*\(\s*(\w+)", re.ASCII)


def text_of(datagram: bytes) -> str:
    return datagram.partition(b"\0")[0].decode("latin-1")


def _argument(text: str) -> float | str:
    return text if text.isalpha() else max(-_LARGEST_NUMBER, min(_LARGEST_NUMBER, float(text)))


def commands(text: str) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """A player's commands as names and arguments. Those before a malformed one still count."""
    text, place = text.rstrip(" \t\n"), 0
    while True:
        head = _HEAD.match(text, place)
        if not head or (name := head[1]) not in _COMMANDS:
            raise Refusal("illegal_command_form")
        if not (rest := _COMMANDS[name].match(text, head.end())):
            if name != "dash" or not (rest := _TWO_LEGS.match(text, head.end())):
                raise Refusal("illegal_command_form")
            yield "two_leg_dash", ()
        elif name in _NUMERIC:
            yield name, tuple([_argument(each) for each in rest.groups() if each])
        else:
            yield name, rest.groups()
        if (place := rest.end()) == len(text):
            return


_TEAM_NAME = re.compile(r"\(init \s*([+-_a-z]{1,15})\s*", re.ASCII)
_INIT_OPTION = re.compile(rf"(?:\(version \s*({_NUMBER})\s*\)|\(goalie\))\s*(?=[()])", re.ASCII)
_RECONNECT = re.compile(r"\(reconnect \s*(\S+)\s+([+-]?\d{1,9})", re.ASCII)
_VERSION_IF_UNSAID = 3


def greeting(text: str) -> Init | Reconnect:
    """What a stranger sends to the server's main port."""
    if text.startswith("(init "):
        return _init(text)
    if text.startswith("(reconnect "):
        if match := _RECONNECT.match(text):
            return Reconnect(match[1], int(match[2]))
        raise Refusal("illegal_command_form")
    raise Refusal("unsupported_monitor" if text.startswith("(dispinit") else "unknown_command")


def _init(text: str) -> Init:
    if not (name := _TEAM_NAME.match(text)):
        raise Refusal("illegal_teamname")
    if not text.startswith(("(", ")"), name.end()):
        raise Refusal("illegal_teamname_or_too_long_teamname")
    version, goalie = _VERSION_IF_UNSAID, False
    place = text.find("(", name.end())
    while place >= 0 and text[place] != ")":
        if not (option := _INIT_OPTION.match(text, place)):
            raise Refusal("illegal_command_form")
        if option[1]:
            version = int(_argument(option[1]))
        else:
            goalie = True
        place = option.end()
    return Init(name[1], version, goalie)
