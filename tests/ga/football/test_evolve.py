import csv
import json
import math
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from deap import tools

import evoleven
from evoleven import EvolevenError
from evoleven.arena.job import VoidMatch
from evoleven.ga.football import evaluator
from evoleven.ga.football.evolve.scorer import pair

STORED = Path(__file__).parent / "stored_run"
FITNESS = """
import evoleven

@evoleven.fitness
def closeness(result):
    return {}
"""


def module(tmp_path, expression):
    file = tmp_path / "mine.py"
    file.write_text(FITNESS.format(expression))
    return file


def test_evolution_improves_on_random_tables(evolve):
    run = evolve(opponents="swarm", population=12, offspring=24, generations=8, half_time=60)
    first, *_, last = run.logbook.select("fitness_mean")
    assert last > first
    assert isinstance(run.logbook, tools.Logbook)


def test_the_folder_accounts_for_every_match_and_tests_on_fresh_seeds(evolve):
    run = evolve()
    header, *rows = csv.reader((run.path / "logbook.csv").open())
    assert len(set(header)) == len(header) and [row[0] for row in rows] == list("01234")
    games = run.journal("matches") + list(csv.DictReader((run.path / "final_matches.csv").open()))
    tests = [game for game in games if game["stage"] == "test"]
    assert len(tests) == 3 * 4 and len(games) == run.result["matches"] + len(tests)
    assert len({game["seed"] for game in games}) == len(games)
    assert [game["side"] for game in tests].count("left") == 6
    assert list(*evoleven.load_team(run.path).tables) == run.result["actions"]


def test_workers_and_extension_change_nothing(evolve, outcome):
    whole = outcome(evolve("whole").path)
    assert outcome(evolve("two", workers=2).path) == whole
    evolve("parts", generations=2)
    assert outcome(evolve("parts", resume=True).path) == whole
    assert outcome(evolve("parts", resume=True).path) == whole
    assert outcome(evolve("other", seed=2).path) != whole
    with pytest.raises(EvolevenError, match="already run 4 generations"):
        evolve("parts", resume=True, generations=3)


def test_a_killed_and_then_interrupted_run_resumes_exactly(
    evolve, outcome, evoleven_command, cli, tiny_toml, tmp_path
):
    folder = tmp_path / "my run"
    command = [*evoleven_command, "evolve", "--config", tiny_toml, "--generations", "100000"]
    for ending in signal.SIGKILL, signal.SIGINT:
        saved = len(evoleven.load_run(folder).logbook) if folder.exists() else 0
        options = ["--resume", "--workers", "2", "--out", folder]
        process = subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True)
        while (
            not (folder / "best.json").exists() or len(evoleven.load_run(folder).logbook) == saved
        ):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        process.send_signal(ending)
        _, said = process.communicate(timeout=120)
    assert process.returncode == 130 and "Traceback" not in said
    generations = len(evoleven.load_run(folder).logbook) + 2
    hint = shlex.split(said.split("Continue with: evoleven ")[1])
    result = json.loads(cli(*hint, "--generations", generations, "--json").stdout)
    assert result["records"][0]["games"] == 4
    assert outcome(folder) == outcome(evolve(generations=generations).path)
    assert 'href="replay.html"' in (folder / "report.html").read_text()


def test_the_paper_preset_plays_one_match_a_child_and_never_loses_its_best(tmp_path):
    options = {"half_time": 10, "test_games": 2, "workers": 1, "report": False}
    run = evoleven.evolve(tmp_path, preset="paper", generations=20, cells=48, **options)
    assert run.logbook.select("matches") == list(range(30, 51))
    for column in "fitness_max", "fitness_min":
        assert run.logbook.select(column) == sorted(run.logbook.select(column))
    best = max(float(game["fitness"]) for game in run.journal("matches"))
    assert run.result["training_fitness"] == pytest.approx(best, abs=1e-4)
    team = evoleven.load_team(tmp_path)
    assert (team.cells, team.settings.middle_width) == (48, 0)


def test_nan_and_void_games_reach_no_member_and_no_statistic(evolve, tmp_path, monkeypatch):
    def voiding(job, play=evaluator.play_job):
        return [
            VoidMatch(it.fixture, "lost") if it.fixture.seed % 4 == 0 else it for it in play(job)
        ]

    monkeypatch.setattr(evaluator, "play_job", voiding)
    file = module(tmp_path, "float('nan') if result.fixture.seed % 4 == 1 else 7.0")
    run = evolve(modules=[file], test_games=20)
    games = run.journal("matches")
    assert {it["failure"] for it in games} == {"", "lost", "the fitness function returned nan"}
    assert run.logbook[-1]["failed"] == sum(game["fitness"] == "" for game in games)
    assert set(run.logbook.select("fitness_min") + run.logbook.select("fitness_max")) == {7}
    assert all(math.isfinite(it) for row in run.logbook for it in row.values() if it is not None)
    counted = {int(game["member"]) for game in games if game["fitness"]}
    assert {member["number"] for member in run.checkpoint.state["population"]} <= counted
    assert run.result["fresh_fitness"] == 7 and run.result["records"][0]["games"] < 20


@pytest.mark.parametrize(
    ("expression", "message"), [("float('inf')", "returned inf"), ("1 / 0", "mine.py:6")]
)
def test_a_broken_fitness_is_named_and_can_be_mended(evolve, tmp_path, expression, message):
    with pytest.raises(EvolevenError, match=message):
        evolve(modules=[module(tmp_path, expression)])
    assert evolve(modules=[module(tmp_path, "1")]).result["fresh_fitness"] == 1


def test_resuming_runs_only_code_that_is_named_again_and_unchanged(evolve, tmp_path):
    evolve(modules=[module(tmp_path, "1")])
    with pytest.raises(EvolevenError, match="name it again"):
        evolve(resume=True)
    with pytest.raises(EvolevenError, match="changed"):
        evolve(resume=True, modules=[module(tmp_path, "2")])


def test_resuming_needs_no_opponent_file(evolve, outcome, tmp_path):
    file = tmp_path / "rival.json"
    evoleven.save_team(evoleven.load_team("swarm"), file)
    whole = evolve("whole", opponents=[file, "random"])
    assert [record["opponent"] for record in whole.result["records"]] == [str(file), "random"]
    evolve(opponents=[file, "random"], generations=1)
    file.unlink()
    assert outcome(evolve(resume=True).path) == outcome(whole.path)


def test_evolution_starts_from_a_team_or_a_run(evolve):
    scripted = evoleven.load_team("scripted")
    first = evolve("first", start=scripted, mutation_rate=0, guided=0, role_tables=True)
    assert evoleven.load_team(first.path).tables == scripted.tables * 3
    earlier = evolve("earlier")
    later = evolve("later", start=earlier.path, generations=0, mutation_rate=0)
    before, after = (
        {tuple(member["genes"]) for member in run.checkpoint.state["population"]}
        for run in (earlier, later)
    )
    assert len(after) > 1 and after <= before


def test_a_leagues_winners_join_the_pool(evolve):
    size = {"population": 12, "offspring": 30, "generations": 12, "half_time": 100}
    run = evolve(opponents="random", league=2, **size)
    assert run.logbook.select("opponents")[0] == 1
    assert [record["opponent"] for record in run.result["records"]] == ["random", "league-2"]
    assert evoleven.load_team(run.path / "league/league-2.json").name == "league-2"


def test_a_finished_run_finds_its_champion_again_if_that_is_a_blend(evolve, monkeypatch):
    def last_blend(evolution, generation):
        blend = evolution.rungs()[-1]
        blend.credit(*evolution.scorer.play([pair(blend, 0, 1)], "race", 0))
        return blend

    monkeypatch.setattr("evoleven.ga.football.evolve.run.choose_champion", last_blend)
    best = evolve(win_rate=50, expert=False).path / "best.json"
    champion = best.read_text()
    best.unlink()
    evolve(resume=True)
    assert best.read_text() == champion


def test_a_team_that_wins_too_often_is_made_weaker(evolve):
    options = {"start": "scripted", "opponents": "random", "half_time": 150, "test_games": 16}
    run = evolve(win_rate="5%", offspring=16, generations=6, mutation_rate=1, **options)
    assert 100 * run.result["win_rate"] < 25 < run.logbook[0]["win_rate"]
    with (run.path / "final_matches.csv").open() as file:
        raced = {row["member"] for row in csv.DictReader(file)}
    assert raced - {row["member"] for row in run.journal("matches")}, "no blend was tried"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"populaton": 3}, "did you mean 'population'"),
        ({"crossover": "Uniform"}, "'one_point', not 'Uniform'"),
        ({"win_rate": 0.25}, "percentage"),
        ({"league": 3, "win_rate": 50}, "league"),
        ({"opponents": ["scriptd"]}, "scripted"),
        ({"team": {"middle": 3}}, "middle_width"),
        ({"team": {"middle_width": -3}}, "middle_width"),
        ({"start": "scripted", "cells": 48}, "48 cells"),
        ({"workers": 0}, "workers"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(evolve, tmp_path, options, message):
    with pytest.raises(EvolevenError, match=message) as raised:
        evolve(**options)
    assert "\n" not in str(raised.value) and not list(tmp_path.iterdir())


def test_paths_in_a_settings_file_are_relative_to_it(evolve, tmp_path):
    evoleven.save_team(evoleven.load_team("swarm"), tmp_path / "rival.json")
    (tmp_path / "mine.toml").write_text('opponents = ["rival.json"]')
    [record] = evolve(config=tmp_path / "mine.toml").result["records"]
    assert record["opponent"] == str(tmp_path / "rival.json")


def test_a_stored_run_still_opens_and_resumes(tmp_path):
    shutil.copytree(STORED, tmp_path / "run")
    assert len(evoleven.load_run(tmp_path / "run").logbook) == 2
    run = evoleven.evolve(tmp_path / "run", resume=True, generations=2, workers=1, report=False)
    assert run.logbook.select("generation") == [0, 1, 2]


@pytest.mark.rcssserver
def test_evolution_runs_on_rcssserver(evolve):
    size = {"population": 2, "offspring": 1, "generations": 0, "test_games": 2, "half_time": 5}
    run = evolve(server="rcssserver", **size)
    assert (run.result["failed"], run.result["records"][0]["games"]) == (0, 2)
    assert run.logbook[0]["cells_in_use"] > 0
