"""One line about the user's function, in place of a traceback or a page of compiler output."""

import linecache
import re
from collections.abc import Callable, Collection
from numbers import Real
from typing import Any

import numba
import numpy as np

from agent.command import Command, Verb, wait
from agent.extension import Addition, Extension, Kind, blame, whereabouts
from agent.protocol.orders import LARGEST_ARGUMENT
from agent.team import UserModule
from agent.world import World
from evoleven_base.errors import EvolevenError, suggestion
from evoleven_base.records import dtype_of

VERBS = len(Verb)


@numba.extending.register_jitable(fastmath=False)  # which would assume that there is no NaN
def is_sound(command: Command) -> bool:
    size = abs(command.power) + abs(command.angle) + abs(command.place)
    return 0 <= command.verb < VERBS and size < LARGEST_ARGUMENT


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

    def __init__(self, path: str, source: str, kind: Kind, name: str, world: Any) -> None:
        addition = Extension((UserModule(path, source),)).additions(kind)[name]
        copy = np.frombuffer(bytearray(world.tobytes()), dtype_of(World))[0]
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


def check_compiles(addition: Addition, world_type: Any, files: Collection[str]) -> None:
    """`files` are those of the user's that the function reaches."""
    try:
        compiled = numba.njit((world_type,))(addition.function)
    except Exception as error:
        raise _compile_error(addition, str(error), files) from None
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


def _compile_error(addition: Addition, output: str, files: Collection[str]) -> EvolevenError:
    output = re.sub(r"\x1b\[[\d;]*m", "", output)
    # The compiler reports from the innermost call outward.
    places = re.findall(rf"({'|'.join(map(re.escape, files))}) \((\d+)\)", output)
    if not places:
        return EvolevenError(f"{addition}: {_cause(output)}")
    path, line = places[0]
    text = linecache.getline(path, int(line)).strip()
    return EvolevenError(
        f"{path}:{line}: {addition.kind} {addition.function.__name__}: {_cause(output)}: {text}"
    )


def _cause(output: str) -> str:
    if found := re.search(r"Field '(\w+)' was not found in record with fields \((.*)\)", output):
        known = re.findall(r"\w+", found[2])
        return f"there is no field {found[1]!r} ({suggestion(found[1], known)})"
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
    if found := re.search(r"^ *>>> (\w+\(.*\))$", output, re.MULTILINE):
        return f"there is no {_plain_types(found[1])} in compiled code"
    return "this is not among the Python that Numba can compile"


def _plain_types(text: str) -> str:
    text = re.sub(r"Record\(.*;\d+;(True|False)\)", "world", text)
    text = re.sub(r"Literal\[(\w+)\]\(.*?\)", r"\1", text)
    text = re.sub(r"Command\(.*?\)", "command", text.replace("unicode_type", "str"))
    return re.sub(r"\b(int|float|complex)\d+", r"\1", text)[:120]
