"""Packs Python, the libraries and the compiled mind into an exported team's `runtime` folder."""

import importlib.util
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from evoleven.base.errors import EvolevenError

PROGRAM = "runtime/player"

# Our own modules travel as source, since compiled code is filed under a digest of it.
_SPEC = """\
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ours = [f"evoleven.{{name}}" for name in ("agent", "base", "formations")]
found = Analysis(
    [{entry!r}],
    pathex=[{root!r}],
    hiddenimports={imports!r} + [name for package in ours for name in collect_submodules(package)],
    datas=[({stub!r}, "evoleven")]
    + [each for name in ours for each in collect_data_files(name)]
    + copy_metadata("evoleven", recursive=True),  # some libraries look up their own versions
    excludes={excluded!r},
    module_collection_mode={{"evoleven": "py"}},
)
program = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name="player")
COLLECT(program, found.binaries, found.datas, name="runtime")
"""
_ALWAYS = [
    "evoleven.api.connecting",
    "evoleven.api.errors",
    "evoleven.api.extending",
    "evoleven.skills",
]
# Libraries mention these, and a player needs none of them unless the team's own modules do.
_UNNEEDED = {"IPython", "PIL", "dask", "distributed", "hypothesis", "matplotlib", "mypy", "optuna"}
_UNNEEDED |= {"pandas", "pytest", "sqlalchemy", "tkinter", "zmq"}


def check_packager() -> None:
    if sys.platform != "linux":
        raise EvolevenError("a standalone team is for Linux, and has to be made on Linux")
    if not importlib.util.find_spec("PyInstaller"):
        raise EvolevenError(
            "a standalone team needs PyInstaller: pip install 'evoleven[standalone]'"
        )


def add_runtime(folder: Path, imports: set[str]) -> None:
    """`folder` holds the exported team, whose own modules need `imports`."""
    print("Packing Python and compiling the team. That takes a minute or two.", file=sys.stderr)
    package = Path(sys.modules["evoleven"].__path__[0])
    # Public names load lazily, out of the packager's sight. The team's modules have loaded theirs.
    public = [name for name in sys.modules if name.startswith("evoleven.api.")]
    spec = _SPEC.format(
        entry=str(package / "standalone.py"),
        root=str(package.parent),
        stub=str(package / "__init__.pyi"),
        imports=sorted({*_ALWAYS, *public, *imports}),
        excluded=sorted(_UNNEEDED - {name.partition(".")[0] for name in imports}),
    )
    _pack(spec, folder)
    _run("compiling", [str(folder.absolute() / PROGRAM), "--prepare"], folder)


def _pack(spec: str, folder: Path) -> None:
    with TemporaryDirectory(prefix="evoleven-") as work:
        Path(work, "player.spec").write_text(spec, encoding="utf-8")
        places = "--distpath", str(folder.absolute()), "--workpath", work
        _run(
            "PyInstaller", [sys.executable, "-P", "-m", "PyInstaller", *places, "player.spec"], work
        )


def _run(what: str, command: list[str], folder: str | Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        last = "".join(done.stderr.strip().splitlines()[-1:])
        raise EvolevenError(f"{what} failed with status {done.returncode}: {last}")
