"""A team as a folder with the `start` and `kill` scripts that match runners expect."""

import ast
import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from evoleven.agent.team.runtime import PROGRAM, add_runtime, check_packager
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import save_team
from evoleven.base.errors import EvolevenError
from evoleven.base.files import write_atomically

_START = """\
#!/bin/sh
# Starts the team in the background.
#   start [-h HOST] [-p PORT] [-t NAME]
#   start HOST FOLDER NUMBER     as league managers call it, once for each player
set -eu
here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd -P)
host=127.0.0.1 port=6000 name=
while getopts h:p:P:t: option; do
  case $option in
    h) host=$OPTARG ;;
    p) port=$OPTARG ;;
    t) name=$OPTARG ;;
    P) ;; # the coach's port; the server tells the team where that is
    *) exit 2 ;;
  esac
done
shift $((OPTIND - 1))
# One process plays all eleven, so only the call for player 1 starts anything.
[ "${{3:-1}}" = 1 ] || exit 0

{launch} --host "${{1:-$host}}" --port "$port" ${{name:+--name "$name"}} &
echo $! >>"$here/.pids"
"""

_WITH_PYTHON = """\
python={python}
[ -x "$python" ] || python=python3
python=${{EVOLEVEN_PYTHON:-$python}}
"$python" -P -c 'import evoleven' 2>/dev/null || {{
  echo "$python lacks Evoleven: install it, or set EVOLEVEN_PYTHON to a Python that has it" >&2
  exit 1
}}
: >>"$here/.pids"
"$python" -P -m evoleven team "$here/team.json"{modules}"""
# The runtime's launcher needs zlib before it has found its own libraries.
_STANDALONE = f"""\
: >>"$here/.pids"
LD_LIBRARY_PATH="$here/runtime/_internal" "$here/{PROGRAM}\""""

_KILL = """\
#!/bin/sh
# Ends the teams that `start` began from this folder.
here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd -P)
[ -f "$here/.pids" ] || exit 0
while read -r pid; do
  # The number may since have passed to another program.
  case $(ps -ww -p "$pid" -o args=) in
    *" -m evoleven team "*/team.json* | */runtime/player" --host "*) kill "$pid" ;;
  esac
done <"$here/.pids"
rm -f "$here/.pids"
"""


def _imports(source: str) -> Iterator[str]:
    """What `from a import b` names may be a module too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{each.name}" for each in node.names)


def export_team(team: Team, folder: Path, standalone: bool = False) -> None:
    if standalone:
        check_packager()
    for module in team.modules:
        if module.pickled:
            raise EvolevenError(f"{module.path} has no file to export; move it into a module")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise EvolevenError(f"{folder} is there already; name a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        _fill(folder, team, standalone)
    except BaseException:
        # Half a team would stand in the way of the next try.
        for path in folder.iterdir():
            (shutil.rmtree if path.is_dir() else os.remove)(path)
        raise


def _fill(folder: Path, team: Team, standalone: bool) -> None:
    save_team(team, folder / "team.json")
    options = ""
    for index, module in enumerate(team.modules, 1):
        # A folder each, as two modules may have one name.
        copy = Path(f"module{index}", Path(module.path).name)
        (folder / copy.parent).mkdir()
        write_atomically(folder / copy, module.source)
        options += f' --module "$here"/{shlex.quote(copy.as_posix())}'
    launch = _WITH_PYTHON.format(python=shlex.quote(sys.executable), modules=options)
    if standalone:
        add_runtime(folder, {name for module in team.modules for name in _imports(module.source)})
    start = _START.format(launch=_STANDALONE if standalone else launch)
    for name, text in (("start", start), ("kill", _KILL)):
        write_atomically(folder / name, os.fsencode(text))
        (folder / name).chmod(0o755)
