"""Children are placed one at a time, and what version 1 left unfinished goes on."""

import json
import tarfile
from pathlib import Path

import pytest

import evoleven
from evoleven.ga.football.evolve.evolution import Evolution


@pytest.mark.parametrize("lag", [1, 4])
def test_child_k_is_bred_once_child_k_less_the_lag_is_placed(evolve, monkeypatch, lag):
    events, breed, select = [], Evolution._breed, Evolution._select

    def noting_breed(self, toolbox):
        breed(self, toolbox)
        events.append(("bred", self.born))

    def noting_select(self, contenders):
        if len(contenders) > len(self.population):
            events.append(("placed", contenders[-1].number))
            assert len(contenders) == len(self.population) + 1
        select(self, contenders)

    monkeypatch.setattr(Evolution, "_breed", noting_breed)
    monkeypatch.setattr(Evolution, "_select", noting_select)
    run = evolve(lag=lag, generations=2, half_time=3, expert=False)
    placed = [number for what, number in events if what == "placed"]
    assert placed == list(range(7, 19)) and run.settings["lag"] == lag
    for number in placed[:-1]:
        assert events[events.index(("placed", number)) + 1] == ("bred", number + lag)


@pytest.mark.parametrize("opponents", [["scripted"], ["scripted", "swarm"]])
def test_the_papers_children_play_on_both_sides(evolve, opponents):
    run = evolve(preset="paper", offspring=1, rescored=0, half_time=1, opponents=opponents)
    children = [game for game in run.journal("matches") if game["generation"] != "0"]
    assert [game["side"] for game in children if game["opponent"] == "0"] == ["right", "left"] * 2


@pytest.fixture
def version_1(tmp_path):
    with tarfile.open(Path(__file__).with_name("unfinished_v1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.mark.parametrize("name", ["table", "tactics"])
def test_an_unfinished_run_of_version_1_goes_on(version_1, name):
    before = evoleven.load_run(version_1 / name)
    games = before.journal("matches")
    after = evoleven.evolve(before.path, resume=True, generations=2, workers=1, report=False)
    assert before.result is None and after.result["generations"] == 2
    assert (
        after.logbook[:2] == before.logbook[:] and after.journal("matches")[: len(games)] == games
    )
    assert bool(evoleven.load_team(after.path).tactics) == (name == "tactics")
    assert after.settings["opponents"] == before.settings["opponents"]


def test_a_study_of_version_1_grows_with_the_defaults_that_it_began_with(version_1):
    evoleven.study(version_1 / "study", resume=True, runs=2, workers=1)
    old, new = (
        json.loads((version_1 / f"study/cell-002-run-0{repeat}/run.json").read_text())["settings"]
        for repeat in (1, 2)
    )
    assert (new["expert"], new["opponents"]) == (False, ["scripted"])
    assert old | {"seed": 0} == {name: new[name] for name in old} | {"seed": 0}
