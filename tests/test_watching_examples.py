import subprocess
import sys
from pathlib import Path

import pytest

import evoleven

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def run(tmp_path):
    def run(name):
        command = [sys.executable, EXAMPLES / name]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_formations(run, tmp_path):
    run("own_formation.py")
    ours = evoleven.load_team(tmp_path / "high_line.json").formation
    assert ours.lineups[0][1] == evoleven.load_formation("4-3-3").lineups[0][1] + 6
    assert (tmp_path / "high_line.png").read_bytes().startswith(b"\x89PNG")


def test_explain(run):
    lines = run("explain.py").splitlines()
    assert "go_back" in lines[0]
    assert [line.endswith("goals a game") for line in lines] == [False] * 3 + [True] * 2


def test_replay(run, tmp_path):
    assert run("replay.py").startswith("scripted: ")
    assert '<bdi id="right-name">swarm</bdi>' in (tmp_path / "game.html").read_text()
