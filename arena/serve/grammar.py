"""What clients may send, as rcssserver reads it. Text in, requests out, no I/O.

Any text at all gives requests or a `Refusal`, and every number in a request is finite.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

MAX_DATAGRAM = 8192
_LARGEST_NUMBER = 1e6  # far past every limit of the game


Command = tuple[str, tuple[Any, ...]]  # a name and its arguments


class Refusal(Exception):
    """The argument is the reason, as in `(error REASON)`."""


class Init(NamedTuple):
    team: str
    version: int
    goalie: bool


class Watch(NamedTuple):
    """A monitor's greeting."""

    version: int


class Reconnect(NamedTuple):
    team: str
    number: int


_NUMBER = r"[+-]?(?:\d*\.\d+|\d+)(?:[eE][+-]?\d+)?"
_SAID = r"[\w ().+*/?<>-]+"
_SHORTHANDS = {
    "NUMBER": f"({_NUMBER})",
    "WHOLE": r"([+-]?\d{1,9})",
    "TEAM": r"([\w-]+)",
    "WORD": r"([^\s()]+)",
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


@cache
def _pattern(arguments: str) -> re.Pattern[str]:
    expanded = re.sub("|".join(_SHORTHANDS), lambda word: _SHORTHANDS[word[0]], arguments + ">")
    return re.compile(expanded, re.ASCII)


_COMMANDS = {name: _pattern(arguments) for name, arguments in _ARGUMENTS.items()}
# Without quotes, a message runs to the last bracket that it can reach.
_COMMANDS["say"] = re.compile(rf'\s*"({_SAID})"\s*\)| ({_SAID})\)', re.ASCII)
_NUMERIC = frozenset(name for name, arguments in _ARGUMENTS.items() if "NUMBER" in arguments)
_LEGS = _pattern("<(l|left|r|right) NUMBER NUMBER>(?:<(l|left|r|right) NUMBER NUMBER>)?")
_SHORT = re.compile(r"\((?!\s*say)[^()]{1,30}\)")
_HEAD = re.compile(r"\s*\(\s*(\w+)", re.ASCII)


def text_of(datagram: bytes) -> str:
    return datagram.partition(b"\0")[0].decode("latin-1")


def _argument(text: str) -> float | str:
    return text if text.isalpha() else max(-_LARGEST_NUMBER, min(_LARGEST_NUMBER, float(text)))


def _leg_dashes(match: re.Match[str]) -> list[Command]:
    legs = [
        (match[n][0], _argument(match[n + 1]), _argument(match[n + 2])) for n in (1, 4) if match[n]
    ]
    if len({leg for leg, *_ in legs}) < len(legs):
        raise Refusal("illegal_command_form")
    return [("leg_dash", leg) for leg in legs]


def _first_command(text: str) -> tuple[list[Command], int]:
    """What the command at the start of the text asks for, and its length."""
    head = _HEAD.match(text)
    if not head or (name := head[1]) not in _COMMANDS:
        raise Refusal("illegal_command_form")
    if rest := _COMMANDS[name].match(text, head.end()):
        if name in _NUMERIC:
            return [(name, tuple([_argument(each) for each in rest.groups() if each]))], rest.end()
        return [(name, rest.groups())], rest.end()
    if name == "dash" and (rest := _LEGS.match(text, head.end())):
        return _leg_dashes(rest), rest.end()
    raise Refusal("illegal_command_form")


_known_command = lru_cache(maxsize=4096)(_first_command)


def commands(text: str) -> Iterator[Command]:
    """A player's commands as names and arguments. Those before a malformed one still count."""
    text = text.rstrip(" \t\n")
    while True:
        # Most commands are short and come again and again, so they are read only once.
        short = _SHORT.match(text)
        asked, length = _known_command(short[0]) if short else _first_command(text)
        yield from asked
        if not (text := text[length:]):
            return


_TEAM_NAME = re.compile(r"\(init \s*([+-_a-z]{1,15})\s*", re.ASCII)
_INIT_OPTION = re.compile(rf"(?:\(version \s*({_NUMBER})\s*\)|\(goalie\))\s*(?=[()])", re.ASCII)
_RECONNECT = re.compile(r"\(reconnect \s*(\S+)\s+([+-]?\d{1,9})", re.ASCII)
_WATCH = re.compile(rf"\(dispinit(?:\)|\s+version\s+({_NUMBER}))", re.ASCII)
_COACH = re.compile(
    rf"\(init\s*([+-_a-z]{{1,15}})\s*(?:[+-_a-z]{{1,127}}\s*)?(?:\(version\s*({_NUMBER})\s*)?\)",
    re.ASCII,
)
_TRAINER = re.compile(rf"\s*\(\s*init\s*(?:\(\s*version\s*({_NUMBER})\s*)?\)", re.ASCII)
_VERSION_IF_UNSAID = 3


def greeting(text: str) -> Init | Reconnect | Watch:
    """What a stranger sends to the server's main port."""
    if text.startswith("(init "):
        return _init(text)
    if text.startswith("(reconnect "):
        if match := _RECONNECT.match(text):
            return Reconnect(match[1], int(match[2]))
        raise Refusal("illegal_command_form")
    if watch := _WATCH.match(text):
        return Watch(int(_argument(watch[1] or "1")))
    raise Refusal("unknown_command")


def coach_greeting(text: str) -> tuple[str, int]:
    """The team and the version."""
    if not (match := _COACH.match(text)):
        raise Refusal("illegal_command_form")
    return match[1], int(_argument(match[2] or str(_VERSION_IF_UNSAID)))


def trainer_greeting(text: str) -> int:
    """The version."""
    if not (match := _TRAINER.match(text)):
        raise Refusal("illegal_command_form")
    return int(_argument(match[1] or str(_VERSION_IF_UNSAID)))


def staff_command(text: str) -> tuple[str, str]:
    """A coach, trainer or monitor sends one command a datagram: its name, and all that follows."""
    if not (head := _HEAD.match(text)):
        raise Refusal("illegal_command_form")
    return head[1], text[head.end() :]


def arguments(form: str, text: str) -> list[Any]:
    """What follows a staff command's name, read by a `form` like those of players' commands.

    Numbers are floats, and optional parts that are absent are left out.
    """
    if not (match := _pattern(form).match(text)):
        raise Refusal("illegal_command_form")
    kinds = re.findall("NUMBER|WHOLE|WORD", form)
    readers: dict[str, Any] = {"NUMBER": _argument, "WHOLE": int, "WORD": str}
    return [readers[kind](each) for kind, each in zip(kinds, match.groups(), strict=True) if each]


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
