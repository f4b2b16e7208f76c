"""One line about the user's function, in place of a traceback or a page of compiler output."""

import dis
import linecache
import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from numbers import Real
from typing import Any, ClassVar

import numba
import numpy as np

from evoleven.agent.beliefs.world import World
from evoleven.agent.extend.extension import Addition, blame, whereabouts
from evoleven.agent.extend.params import with_params
from evoleven.agent.protocol.orders import LARGEST_ARGUMENT
from evoleven.agent.rules.command import Command, Verb, wait
from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.records import dtype_of

VERBS = len(Verb)
# Those that the manual describes. The others are free to change, so no hint may name them.
FIELDS = {
    "world": "number role time mode mode_side goals_for goals_against me ball mate_gap rival_gap "
    "mates_ahead home start race options words kind server params scratch",
    "world.me": "pos vel facing stamina effort",
    "world.ball": "known pos vel distance kickable age",
    "world.race": "mine mate rival contact ours chasing",
    "world.options[kind]": "chance worth velocity cycles",
    "world.words": "heard speaker heard_at",
    "world.kind": " ".join(PlayerType.__annotations__),
    "world.server": " ".join(ServerParams.__annotations__),
}


@numba.extending.register_jitable(fastmath=False)  # which would assume that there is no NaN
def is_sound(command: Command) -> bool:
    size = abs(command.power) + abs(command.angle) + abs(command.place)
    return 0 <= command.verb < VERBS and size < LARGEST_ARGUMENT


def ask(player: Callable[[World], Command], world: World) -> Command:
    """The command of a player in plain Python."""
    return checked_command(player(world), player, "player")


def checked_command(command: object, function: Callable[..., Any], kind: str) -> Command:
    if not isinstance(command, Command):
        raise EvolevenError(
            f"{whereabouts(function, kind)} returned {command!r} instead of a command, "
            "such as skills.wait()"
        )
    if not is_sound(command):
        raise EvolevenError(
            f"{whereabouts(function, kind)} returned a command with NaN or a vast number in it: "
            f"power {command.power:g}, angle {command.angle:g}, place {command.place:g}"
        )
    return command


def _check_feature_value(value: Any, addition: Addition) -> None:
    is_number = isinstance(value, Real | np.bool_)
    if not is_number or value not in range(len(addition.values)):
        wanted = ", ".join(f"{index} for {word}" for index, word in enumerate(addition.values))
        raise EvolevenError(
            f"{addition} returned {value if is_number else repr(value)}; it must return {wanted}"
        )


class RunFailure(EvolevenError):
    """Raised by compiled code, which knows no more than that a user's function went wrong.

    To learn how and on which line, this runs the function again, in plain Python, on that world.
    """

    suspects: ClassVar[dict[str, Addition]] = {}

    def __init__(self, key: str, world: Any) -> None:
        addition = self.suspects[key]
        copy = with_params(np.frombuffer(bytearray(world.tobytes()), dtype_of(World)))[0]
        message = f"{addition} raised an error or returned a value that it may not"
        try:
            _rerun(addition, copy)
        except EvolevenError as error:
            message = str(error)
        super().__init__(f"{message} (player {copy.number}, cycle {copy.time})")

    def __reduce__(self) -> tuple[Any, ...]:
        return EvolevenError, self.args


def _rerun(addition: Addition, world: World) -> None:
    try:
        with np.errstate(divide="raise", invalid="ignore", over="ignore"):
            value = addition.function(world)
    except Exception as error:
        raise blame(error, addition.function.__code__.co_filename) from None
    if addition.kind == "feature":
        _check_feature_value(value, addition)
    else:
        checked_command(value, addition.function, addition.kind)


def check_compiles(addition: Addition, world_type: Any, reached: Sequence[Any]) -> None:
    """`reached` are the user's functions that it may call."""
    try:
        compiled = numba.njit((world_type,))(addition.function)
    except Exception as error:
        raise _compile_error(addition, error, reached) from None
    returned = compiled.nopython_signatures[0].return_type
    returned = getattr(returned, "type", returned)  # None on some path shows when that is taken
    if addition.kind == "action":
        wanted, fits = "a command", returned == numba.typeof(wait())
    else:
        wanted = f"True, False or an index from 0 to {len(addition.values) - 1}"
        fits = isinstance(returned, numba.types.Boolean | numba.types.Integer | numba.types.Float)
    if not fits:
        found = {"none": "nothing"}.get(str(returned), _plain_types(str(returned)))
        raise EvolevenError(f"{addition} must return {wanted}, but returns {found}")


def _compile_error(addition: Addition, error: Exception, reached: Sequence[Any]) -> EvolevenError:
    output = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    files = "|".join(re.escape(function.__code__.co_filename) for function in reached)
    # The compiler reports from the innermost call outward.
    places = re.findall(rf"({files}) \((\d+)\)", f"{output} {getattr(error, 'loc', '')}")
    cause = _cause(output)
    # For a misspelt field or skill, it gives the name and no place.
    if isinstance(error, KeyError):
        name = str(error.args[0])
        places, cause = _uses(name, reached), _missing_field(name)
    elif isinstance(error, AttributeError) and error.name:
        choices = getattr(error.obj, "__all__", None) or dir(error.obj)
        places, cause = _uses(error.name, reached), f"{error} ({suggestion(error.name, choices)})"
    if not places:
        return EvolevenError(f"{addition}: {cause}")
    path, line = places[0]
    text = linecache.getline(path, int(line)).strip()
    return EvolevenError(f"{path}:{line}: {addition.kind} {addition.name}: {cause}: {text}")


def _uses(name: str, functions: Sequence[Any]) -> list[tuple[str, int]]:
    return [
        (function.__code__.co_filename, step.positions.lineno)
        for function in functions
        for step in dis.get_instructions(function)
        if step.argval == name and step.positions and step.positions.lineno
    ]


def _missing_field(name: str) -> str:
    fields = [(each, f"{part}.{each}") for part, names in FIELDS.items() for each in names.split()]
    close = get_close_matches(name, dict(fields), n=1)
    paths = " or ".join([path for field, path in fields if field in close][:2])
    return f"there is no field {name!r} there" + (f" (did you mean {paths}?)" if paths else "")


def _cause(output: str) -> str:
    if found := re.search(r"Unknown attribute '(\w+)' of type (?:.*<module '(.*?)')?", output):
        return f"{found[2] or 'that value'} has no {found[1]!r} that compiled code can use"
    if found := re.search(r"name '(\w+)' is not defined", output):
        return found[0]
    if found := re.search(r"Untyped global name '(\w+)'", output):
        return f"compiled code cannot use {found[1]!r}, only numbers, tuples, arrays and functions"
    if re.search("Can't unify return type", output):
        return "it returns values of different kinds"
    if found := re.search(r"Cannot unify .* for '(\w+)", output):
        return f"{found[1]!r} holds values of different kinds"
    if found := re.search(r"Can't return function object .*?<function (\w+)", output):
        return f"it returns the function {found[1]} instead of calling it"
    if calls := re.findall(r"^ *>>> (\w+\(.*\))$", output, re.MULTILINE):
        return f"{_plain_types(calls[-1])} does not work with such arguments"
    return "this is not among the Python that Numba can compile"


def _plain_types(text: str) -> str:
    text = re.sub(r"Record\(.*;\d+;(True|False)\)", "world", text)
    text = re.sub(r"Literal\[(\w+)\]\(.*?\)", r"\1", text)
    text = re.sub(r"Command\(.*?\)", "command", text.replace("unicode_type", "str"))
    return re.sub(r"\b(int|float|complex)\d+", r"\1", text)[:120]
