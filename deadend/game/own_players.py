"""A user's player: a function from the situation to a move."""

import runpy
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.outputs import printable
from evoleven.deadend.game.moves import PlayerMove, read_move
from evoleven.deadend.game.stage import Point

DEFAULT_FUNCTION = "player"
# A step in Python takes far longer, so by default there are this many times fewer.
OWN_PLAYER_SLOWNESS = 10


@dataclass(frozen=True)
class OwnPlayer:
    name: str
    function: Callable[[Any], PlayerMove]
    # Tells functions of one name apart, in a run's settings.
    fingerprint: str = ""

    def __str__(self) -> str:
        return f"{self.name} #{self.fingerprint}" if self.fingerprint else self.name

    def move(self, situation: Any) -> Point:
        try:
            return read_move(self.function(situation))
        except (Exception, SystemExit) as error:
            where = f"the player {self.name} failed at step {situation.steps + 1} of a game"
            raise EvolevenError(f"{where}: {_cause(error)}") from error


def slowness(players: Iterable[Any]) -> int:
    return OWN_PLAYER_SLOWNESS if any(isinstance(it, OwnPlayer) for it in players) else 1


def player_from_function(function: Callable[[Any], PlayerMove]) -> OwnPlayer:
    return OwnPlayer(getattr(function, "__name__", type(function).__name__), function)


def player_from_file(file: Path, function: str | None) -> OwnPlayer:
    """The file is run anew each time, so an edit is never missed."""
    if not file.is_file():
        raise EvolevenError(f"{file}: no such file")
    # As for a script, the modules beside it can be imported.
    sys.path.insert(0, folder := str(file.resolve().parent))
    try:
        names = runpy.run_path(str(file))
    except (Exception, SystemExit) as error:
        raise EvolevenError(f"cannot load {file}: {_cause(error)}") from error
    finally:
        sys.path.remove(folder)
    wanted = function or DEFAULT_FUNCTION
    functions = [name for name, it in names.items() if callable(it) and not name.startswith("_")]
    if not callable(names.get(wanted)):
        hint = suggestion(wanted, functions) if functions else f"add def {wanted}(game)"
        raise EvolevenError(f"{file} has no function called {wanted!r}; {hint}")
    return OwnPlayer(f"{file.name}:{wanted}", names[wanted])


def _cause(error: BaseException) -> str:
    """One line, which names the last of the user's own lines that was running."""
    if isinstance(error, EvolevenError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [it for it in frames if "site-packages" not in it.filename and "runpy" not in it.filename]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return printable(f"{type(error).__name__}: {error}{place}".replace("\n", " "))
