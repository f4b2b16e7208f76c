"""Run folders of `train` and `adapt`: resuming, stored runs, people's edits and the report."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import evoleven
from evoleven import EvolevenError, deadend

STORED = Path(__file__).with_name("runs_v1")
SMALL = {"stage": "paper", "steps": 400, "measure_every": 200}


@pytest.fixture
def no_report(monkeypatch):
    """Drawing it takes longer than a small run does."""
    monkeypatch.setattr("evoleven.deadend.api._reported", lambda learnt: learnt)


def stored(name, tmp_path):
    return shutil.copytree(STORED / name, tmp_path / name)


def test_a_resumed_run_on_two_workers_ends_like_a_whole_one(tmp_path, no_report):
    deadend.train(tmp_path / "whole", generations=8, seed=5, preset="paper")
    deadend.train(tmp_path / "parts", generations=3, seed=5, preset="paper")
    deadend.train(tmp_path / "parts", generations=8, resume=True, workers=2)
    for name in ("best.json", "logbook.csv", "result.json"):
        assert (tmp_path / "whole" / name).read_text() == (tmp_path / "parts" / name).read_text()


@pytest.mark.parametrize(
    ("learn", "unit", "length"), [(deadend.train, "generations", 2), (deadend.adapt, "steps", 500)]
)
def test_a_champion_is_never_lost_or_mislabelled(tmp_path, no_report, learn, unit, length):
    dogs, best = {"dogs": "untrained"} if unit == "steps" else {}, tmp_path / "best.json"
    learn(out=tmp_path, stage="paper", **dogs, **{unit: length})
    tested, result = best.read_text(), (tmp_path / "result.json").read_text()
    with pytest.raises(EvolevenError, match=f"already run {length} {unit}"):
        learn(out=tmp_path, resume=True, **{unit: length - 1})
    best.unlink()
    with pytest.raises(EvolevenError, match="--resume that run"):
        deadend.load_dogs(tmp_path)
    learn(out=tmp_path, resume=True)
    assert best.read_text() == tested
    best.write_text(edited := tested.replace('"exit_width": 4.0', '"exit_width": 5.0'))
    learn(out=tmp_path, resume=True)
    assert best.read_text() == edited != tested
    learn(out=tmp_path, resume=True, **{unit: 2 * length})
    [earlier] = (tmp_path / "earlier").iterdir()
    assert [(earlier / name).read_text() for name in (best.name, "result.json")] == [edited, result]


def test_an_adaptation_keeps_to_its_own_starting_dogs(tmp_path, no_report):
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    deadend.adapt("untrained", whole, **SMALL)
    deadend.adapt("untrained", parts, **SMALL | {"steps": 200})
    with pytest.raises(EvolevenError, match="started with other dogs"):
        deadend.adapt(STORED.parent / "dogs_v1.json", parts, resume=True)
    shutil.copy(STORED.parent / "dogs_v1.json", parts / "start.json")
    deadend.adapt(out=parts, resume=True, steps=400)
    (parts / "start.json").unlink()
    deadend.adapt(out=parts, resume=True)
    for name in ("best.json", "start.json", "result.json"):
        assert (whole / name).read_text() == (parts / name).read_text()


@pytest.mark.parametrize(("name", "learn"), [("train", deadend.train), ("paper", deadend.adapt)])
def test_an_unfinished_run_of_format_1_ends_as_it_would_have(tmp_path, no_report, name, learn):
    learnt = learn(out=stored(name, tmp_path), resume=True)
    assert learnt.dogs == deadend.load_dogs(STORED / f"{name}_ends_with.json")


def test_a_band_run_of_format_1_goes_on_from_its_champion(tmp_path):
    run = stored("band", tmp_path)
    with pytest.raises(EvolevenError, match="was started with stage"):
        deadend.adapt(out=run, resume=True, stage={"exit_width": 5})
    assert deadend.adapt(out=run, resume=True).logbook.select("steps") == [0, 110, 220, 330]
    assert "Starting dogs" in (run / "report.html").read_text()


def test_a_finished_run_of_format_1_keeps_its_result_and_gets_its_dogs_back(tmp_path):
    run = stored("finished", tmp_path)
    (run / "best.json").unlink()
    again, was = deadend.adapt(out=run, resume=True).dogs, deadend.load_dogs(STORED / "finished")
    assert np.allclose(again.genomes, was.genomes) and again.stage == was.stage
    assert (run / "result.json").read_text() == (STORED / "finished/result.json").read_text()
    assert "these dogs killed in 18%" in (run / "report.html").read_text()
    page = evoleven.report([run, stored("paper", tmp_path)], tmp_path / "both.html").read_text()
    assert "Dead End: 2 runs" in page and "unfinished" in page


def test_runs_on_different_maps_are_told_apart_by_short_labels(tmp_path, no_report):
    for stage in "pillars", "rooms":
        small = {"base": stage, "time_limit": 0.1, "shortest_life": 0}
        deadend.train(tmp_path / stage, generations=1, population=2, stage=small)
    page = evoleven.report(tmp_path, tmp_path / "both.html").read_text()
    assert "stage.map = #" in page and ".D." not in page and "are not compared" in page
