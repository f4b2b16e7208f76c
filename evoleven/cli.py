"""The `evoleven` command: gathers the commands, and turns errors into one line."""

import _thread
import atexit
import gc
import io
import os
import signal
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules

import typer

from evoleven import commands
from evoleven.base.errors import EvolevenError
from evoleven.options import name_values_plainly


def build_app() -> Callable[..., object]:
    app = typer.Typer(
        help="Evolve RoboCup 2D soccer teams, and play them on rcssserver.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for module in iter_modules(commands.__path__, f"{commands.__name__}."):
        app.add_typer(import_module(module.name).app)
    command = typer.main.get_command(app)
    name_values_plainly(command)
    return command


def _interrupt_soon() -> None:
    time.sleep(0.01)
    _thread.interrupt_main(signal.SIGTERM)


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that falls in a callback from C, of which loading code makes many."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        # A Thread would wait here until it had started, so the interrupt could be dropped again.
        _thread.start_new_thread(_interrupt_soon, ())
    else:
        sys.__unraisablehook__(lost)


def main() -> None:
    # Imports make many objects and little garbage, and collecting it was a quarter of start-up.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # NumPy and SciPy each start a thread a core, and those would spin before they first sleep.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Being told to end cleans up just as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = _interrupt_again
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A team's name may have letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app()(prog_name="evoleven")
    except (EvolevenError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:  # while the commands were being imported
        sys.exit(130)
    finally:
        # A library's object that Ctrl-C left half closed would complain as it is collected.
        sys.unraisablehook = lambda _: None
