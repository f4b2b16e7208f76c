import subprocess
import sys
from inspect import isfunction
from pathlib import Path

import evoleven
from benchmarks.timings.rows import ROWS
from evoleven.cli import build_app

ROOT = Path(__file__).parent.parent
IMPORT_EACH = """
import runpy, sys
sys.path.append("benchmarks/evolution")
for script in sys.argv[1:]:
    runpy.run_path(script)
    print(script)
"""


def test_every_benchmark_still_imports():
    # idle_team.py plays as soon as it is loaded, and imports nothing of ours.
    scripts = [str(it) for it in ROOT.glob("benchmarks/**/*.py") if it.name != "idle_team.py"]
    command = [sys.executable, "-c", IMPORT_EACH, *scripts]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert scripts and result.stdout.splitlines() == scripts, result.stderr


def timed(kind):
    return {name for row in ROWS[kind] for name in row.name.partition(",")[0].split("/")}


def test_every_public_function_is_timed():
    public = {
        prefix + name
        for prefix, module in [("", evoleven), ("deadend.", evoleven.deadend)]
        for name in module.__all__
        if isfunction(getattr(module, name))
    }
    assert len(public) > 30 and public <= timed("Function")


def test_every_command_is_timed():
    commands = dict(build_app().commands)
    names = {f"deadend {name}" for name in commands.pop("deadend").commands} | commands.keys()
    assert names - timed("Command") == {"deadend play"}  # only its function can be told to quit
