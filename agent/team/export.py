"""A team as a folder with the `start` and `kill` scripts that match runners expect."""

import os
import shlex
import sys
from pathlib import Path

from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import save_team
from evoleven.base.errors import EvolevenError
from evoleven.base.files import write_atomically

_START = """\
#!/bin/sh
# Starts the team in the background, and needs a Python that has Evoleven installed.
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

python={python}
[ -x "$python" ] || python=python3
python=${{EVOLEVEN_PYTHON:-$python}}
"$python" -P -c 'import evoleven' 2>/dev/null || {{
  echo "$python lacks Evoleven: install it, or set EVOLEVEN_PYTHON to a Python that has it" >&2
  exit 1
}}
: >>"$here/.pids"
"$python" -P -m evoleven team "$here/team.json"{modules} \\
  --host "${{1:-$host}}" --port "$port" ${{name:+--name "$name"}} &
echo $! >>"$here/.pids"
"""

_KILL = """\
#!/bin/sh
# Ends the teams that `start` began from this folder.
here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd -P)
[ -f "$here/.pids" ] || exit 0
while read -r pid; do
  # The number may since have passed to another program.
  case $(ps -ww -p "$pid" -o args=) in *" -m evoleven team "*/team.json*) kill "$pid" ;; esac
done <"$here/.pids"
rm -f "$here/.pids"
"""


def export_team(team: Team, folder: Path) -> None:
    for module in team.modules:
        if module.pickled:
            raise EvolevenError(f"{module.path} has no file to export; move it into a module")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise EvolevenError(f"{folder} is there already; name a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    save_team(team, folder / "team.json")
    options = ""
    for index, module in enumerate(team.modules, 1):
        # A folder each, as two modules may have one name.
        copy = Path(f"module{index}", Path(module.path).name)
        (folder / copy.parent).mkdir()
        write_atomically(folder / copy, module.source)
        options += f' --module "$here"/{shlex.quote(copy.as_posix())}'
    start = _START.format(python=shlex.quote(sys.executable), modules=options)
    for name, text in (("start", start), ("kill", _KILL)):
        write_atomically(folder / name, os.fsencode(text))
        (folder / name).chmod(0o755)
