import gzip
import json
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from evoleven.agent.team import runtime

# It takes the suite's compiled mind, and cannot import what the spec would leave behind.
PACKED_PROGRAM = """\
#!{python}
import pkgutil, runpy, sys
sys.modules.update(dict.fromkeys({excludes!r}))
import evoleven.api
public = [each.name for each in pkgutil.iter_modules(evoleven.api.__path__, "evoleven.api.")]
sys.modules.update(dict.fromkeys(set(public) - set({hiddenimports!r})))
from evoleven.agent.client import prepare
from evoleven.agent.team.team_file import load_team
prepare(load_team("scripted"))
sys.executable = __file__
runpy.run_path({entry!r}, run_name="__main__")
"""


@pytest.fixture
def quick_packager(monkeypatch):
    """Stands in for PyInstaller's build, which takes a minute: see benchmarks/standalone.py."""

    def pack(spec, folder):
        steps = {name: Mock() for name in ("Analysis", "PYZ", "EXE", "COLLECT")}
        exec(spec, steps)
        ([entry],), found = steps["Analysis"].call_args
        assert {"__init__.pyi", "4-3-3.json"} <= {Path(file).name for file, _ in found["datas"]}
        names = [steps[step].call_args.kwargs["name"] for step in ("COLLECT", "EXE")]
        (program := folder.joinpath(*names)).parent.mkdir()
        program.write_text(PACKED_PROGRAM.format(python=sys.executable, entry=entry, **found))
        program.chmod(0o755)

    monkeypatch.setattr(runtime, "_pack", pack)


@pytest.fixture(scope="session")
def recording():
    """All that rcssserver 19 sent one player in a short synch game, and the truth from its log.

    Made with `python -m benchmarks.client accuracy --half-time 10 --recording FILE`.
    """
    path = Path(__file__).parent / "right_player_10.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))


@pytest.fixture(scope="session")
def datagrams(recording):
    return [text.encode() for text in recording["datagrams"]]
