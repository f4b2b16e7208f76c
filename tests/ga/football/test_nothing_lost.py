"""Runs, studies and reports, when people edit their files or the files that they began from."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest

import evoleven
from evoleven import EvolevenError
from evoleven.ga.football.evolve.request import evolve_settings
from evoleven.ga.football.evolve.settings import EvolveSettings
from evoleven.ga.football.study.summary import study_as_text
from evoleven.ga.report import page

STORED = Path(__file__).parent / "stored_run"
QUICK = {"preset": "paper", "population": 4, "generations": 1, "half_time": 5, "test_games": 2}


@pytest.fixture
def report_text(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "_rendered", lambda *_: b"")  # drawing is most of the time
    return lambda runs: evoleven.report(runs, tmp_path / "page.html").read_text()


def save_rival(file, name):
    evoleven.save_team(replace(evoleven.load_team(name), name="rival"), file)
    return file


def test_a_longer_run_keeps_the_tested_and_edited_champion(evolve):
    folder = evolve(generations=1).path
    evoleven.save_team(replace(evoleven.load_team(folder), name="mine"), folder / "best.json")
    kept = {name: (folder / name).read_text() for name in ("best.json", "result.json")}
    evolve(generations=1, resume=True)
    assert evoleven.load_team(folder).name == "mine"
    assert evolve(generations=2, resume=True).result["generations"] == 2
    assert {name: (folder / "earlier/generation-1" / name).read_text() for name in kept} == kept
    assert evoleven.load_team(folder).name == "evolved"


@pytest.mark.parametrize("stored", [False, True])
def test_a_deleted_champion_comes_back(evolve, tmp_path, stored):
    folder = shutil.copytree(STORED, tmp_path / "old") if stored else evolve().path
    champion = evoleven.load_team(folder)
    (folder / "best.json").unlink()
    evoleven.evolve(folder, resume=True, workers=1, report=False)
    assert evoleven.load_team(folder) == champion


def test_a_stored_run_that_windows_saved_again_keeps_every_game(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "old")
    games = evoleven.load_run(folder).journal("matches")
    for file in folder.iterdir():
        file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert evoleven.load_run(folder).journal("matches") == games
    run = evoleven.evolve(folder, resume=True, generations=2, workers=1, report=False)
    assert run.journal("matches")[: len(games)] == games
    assert len(run.journal("matches")) == run.logbook[-1]["matches"]


@pytest.mark.parametrize("stored", [False, True])
def test_editing_the_opponent_in_run_json_relabels_nothing(evolve, tmp_path, stored):
    folder = shutil.copytree(STORED, tmp_path / "old") if stored else evolve().path
    manifest = json.loads((folder / "run.json").read_text())
    manifest["settings"]["opponents"] = ["champion"]
    (folder / "run.json").write_text(json.dumps(manifest))
    with pytest.raises(EvolevenError, match=r"run\.json was edited"):
        evoleven.evolve(folder, resume=True, generations=9, workers=1, report=False)


def test_the_printed_command_resumes_with_the_same_options(evoleven_command, tiny_toml, tmp_path):
    words = ["evolve", "--config", str(tiny_toml), "--generations", "99999", "--workers", "1"]
    process = subprocess.Popen(
        [*evoleven_command, *words], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    )
    while not (tmp_path / "runs/football-1/best.json").exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    hint = shlex.split(process.communicate(timeout=120)[1].split("Continue with: evoleven ")[1])
    assert hint == [*words, "--resume", "--out", "runs/football-1"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ('expert = "false"', {"expert": False}),
        ('league = "3"', {"league": 3}),
        ("league = 3.0", {"league": 3}),
    ],
)
def test_a_quoted_setting_implies_what_the_plain_one_does(tmp_path, typed, meant):
    (tmp_path / "mine.toml").write_text(typed)
    assert evolve_settings({}, tmp_path / "mine.toml", {})[0] == EvolveSettings(**meant)


@pytest.mark.parametrize("options", [{"generations": True}, {"team": {"nearby": True}}])
def test_true_is_no_number(evolve, options):
    with pytest.raises(EvolevenError, match="should be a number"):
        evolve(**options)


@pytest.mark.parametrize("text", ["", "# to do\n", "generations = 30"])
def test_a_study_file_without_a_grid_starts_nothing(tmp_path, text):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(EvolevenError, match=r"no \[grid\]"):
        evoleven.study(tmp_path / "study", config=tmp_path / "study.toml")


@pytest.mark.parametrize("format_1", [False, True])
def test_a_study_keeps_the_opponents_that_it_began_with(tmp_path, report_text, format_1):
    folder, rival = tmp_path / "study", save_rival(tmp_path / "rival.json", "swarm")
    evoleven.study(folder, grid={}, runs=1, opponents=[rival], workers=1, **QUICK)
    save_rival(rival, "random")
    if format_1:
        (folder / "checkpoint.json").unlink()
    (folder / "cell-001-run-01/result.json").unlink()
    evoleven.study(folder, runs=2, resume=True, workers=1)
    first, second = (evoleven.load_run(folder / f"cell-001-run-0{n}") for n in (1, 2))
    assert first.checkpoint.state["inputs"] == second.checkpoint.state["inputs"]


def test_sorting_the_keys_of_run_json_moves_no_cell_of_a_study(tmp_path, report_text):
    folder, grid = tmp_path / "study", {"offspring": [1, 2], "cells": [48, 144]}
    summary = evoleven.study(folder, grid=grid, runs=1, workers=1, **QUICK)
    manifest = json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(manifest, sort_keys=True))
    assert evoleven.study(folder, resume=True, workers=1) == summary


def test_a_study_claims_nothing_that_its_runs_cannot_show(tmp_path, report_text):
    grid = {"opponents": [["swarm"], ["random"]]}
    summary = evoleven.study(tmp_path, grid=grid, runs=1, workers=1, **QUICK)
    assert [(effect["p"], effect["matters"]) for effect in summary["effects"]] == [(None, None)]
    assert re.search(r"Goals scored rise +inconclusive", study_as_text(summary))


def test_a_report_compares_only_groups_that_met_the_same_team(evolve, tmp_path, report_text):
    def group(name, team, **options):
        rival = save_rival(tmp_path / "rival.json", team)
        return [evolve(f"{name}{n}", seed=n, opponents=[rival], **options) for n in (1, 2)]

    first, longer, other = (
        group("a", "swarm"),
        group("b", "swarm", generations=5),
        group("c", "random"),
    )
    assert "Mann-Whitney" in report_text(first + longer)
    text = report_text(first + other)
    assert "starting opponents = #" in text and "Mann-Whitney" not in text


def test_a_report_pools_only_runs_from_the_same_dogs(tmp_path, report_text):
    stored = evoleven.deadend.load_dogs(Path(__file__).parents[2] / "deadend/dogs_v1.json")
    other = stored.model_copy(update={"genomes": [[0.0] * len(it) for it in stored.genomes]})
    for seed, dogs in enumerate([stored, other, "untrained", "untrained"]):
        evoleven.deadend.adapt(dogs, out=tmp_path / str(seed), seed=seed, steps=50)
    assert "starting dogs = #" in report_text([tmp_path / "0", tmp_path / "1"])
    assert "all runs" in report_text([tmp_path / "2", tmp_path / "3"])


def test_names_need_not_be_utf_8(evolve, tmp_path):
    place = tmp_path / os.fsdecode(b"M\xe1laga")
    place.mkdir()
    halved = replace(evoleven.load_team("swarm"), name="goal \ud83d")
    evoleven.export_team(halved, place / "team")
    assert evoleven.load_team(place / "team/team.json") == halved
    run = evolve(place / "run", opponents=[place / "team/team.json"], report=True)
    assert evolve(place / "run", resume=True).result == run.result
    assert "M%E1laga/run/best.json" in evoleven.report(run, tmp_path / "page.html").read_text()
