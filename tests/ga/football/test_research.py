import csv
import json
import runpy
import shutil
from pathlib import Path

import pytest

import evoleven
from evoleven import EvolevenError
from evoleven.ga.football import evaluator
from evoleven.ga.football.study.grid import plan, study_settings
from evoleven.ga.report.figures import new_figure
from evoleven.ga.report.page import FIGURE_FORMATS, Section, write_page
from evoleven.ga.workers import open_workers

BENCHMARKS = Path(__file__).parents[3] / "benchmarks/evolution"
dask_cluster = runpy.run_path(BENCHMARKS / "common.py")["dask_cluster"]
QUICK = {"preset": "paper", "population": 4, "half_time": 5, "test_games": 2}


def test_the_default_study_is_the_papers_grid():
    chains = plan(study_settings({}, None, {})[0])
    assert sum(map(len, chains)) == 640
    longest = [chain[-1].settings for chain in chains]
    assert sum(it.population + it.generations * it.offspring for it in longest) == 249_600
    assert len({it.seed for it in longest}) == 320


def test_a_study_holds_ordinary_runs_and_resumes(tmp_path, outcome):
    folder, grid = tmp_path / "study", {"offspring": [1, 16], "generations": [3, 1]}
    summary = evoleven.study(folder, grid=grid, runs=2, workers=2, **QUICK)
    assert {effect["setting"] for effect in summary["effects"]} == set(grid)
    assert len(summary["claims"]) == 7
    rows = list(csv.DictReader((folder / "runs.csv").open()))
    assert len(rows) == 8
    for row in rows[0], rows[4]:  # each continued from a shorter run
        run = evoleven.load_run(folder / row["run"])
        alone = evoleven.evolve(tmp_path / row["run"], workers=1, report=False, **run.settings)
        assert outcome(alone.path) == outcome(run.path)
        shutil.rmtree(run.path)
    assert evoleven.study(folder, resume=True, workers=1) == summary


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"grid": {"ofspring": [1]}}, "did you mean 'offspring'"),
        ({"grid": {"offspring": []}}, "one or more"),
        ({"grid": {"offspring": [1]}, "offspring": 2}, "in the grid"),
        ({"runs": 10**9}, "at most"),
    ],
)
def test_a_bad_grid_is_refused(tmp_path, options, message):
    with pytest.raises(EvolevenError, match=message):
        evoleven.study(tmp_path, **options)


def test_dask_gives_the_same_run_even_when_a_worker_is_killed(
    evolve, outcome, tmp_path, monkeypatch
):
    expected = outcome(evolve("local").path)
    with dask_cluster() as (address, processes):
        calls = []

        def killing(jobs, workers, batches=evaluator._batches):
            calls.append(workers.count)
            if len(calls) == 3:
                processes[-1].kill()
            return batches(jobs, workers)

        monkeypatch.setattr(evaluator, "_batches", killing)
        assert outcome(evolve("dask", workers=None, scheduler=address).path) == expected
        with open_workers(scheduler=address) as workers:
            assert (calls[0], workers.count) == (2, 1)
            assert workers.submit(abs, -3).result() == 3


def test_endless_recursion_on_a_dask_worker_comes_back_as_an_error(tmp_path):
    module = tmp_path / "endless.py"
    module.write_text("import evoleven\n@evoleven.fitness\ndef f(game):\n    return f(game)\n")
    options = {"preset": "paper", "grid": {}, "runs": 1, "half_time": 2, "modules": [module]}
    with dask_cluster(1) as (address, _):
        with pytest.raises(evoleven.EvolevenError, match=r"endless\.py:4.*RecursionError"):
            evoleven.study(tmp_path / "study", scheduler=address, **options)
        with open_workers(scheduler=address) as workers, pytest.raises(RecursionError):
            list(workers.map(exec, ["def f(): f()\nf()"], [{}]))


def test_a_tournament_ranks_the_stronger_team_first(cli):
    options = ["--games", 10, "--half-time", 100, "--workers", 1, "--json"]
    result = json.loads(cli("tournament", "random", "scripted", "random", *options).stdout)
    best, *others = result["standings"]
    assert best["team"] == "scripted" and best["wins"] + best["draws"] + best["losses"] == 20
    assert all(best["interval"][0] > other["rating"] for other in others)
    assert {other["team"] for other in others} == {"random #1", "random #3"}


def test_a_report_replaces_no_other_file(evolve, tmp_path):
    (tmp_path / "notes.html").write_text("mine")
    with pytest.raises(EvolevenError, match="exists"):
        evoleven.report(evolve(), tmp_path / "notes.html")
    (tmp_path / "fitness.pdf").write_text("mine")
    with pytest.raises(EvolevenError, match=r"fitness\.pdf exists"):
        evoleven.report(tmp_path / "run", figures=tmp_path, figure_format="pdf")
    with pytest.raises(EvolevenError, match="not a run folder"):
        evoleven.report(tmp_path / "missing")


@pytest.mark.parametrize("kind", FIGURE_FORMATS)
def test_a_report_replaces_its_own_figures(tmp_path, kind):
    for words in "before", "after":
        section = Section("plot", words, figure=new_figure()[0])
        write_page(tmp_path / "page.html", words, [section], tmp_path, kind)
    assert "after" in (tmp_path / "page.html").read_text() and (tmp_path / f"plot.{kind}").exists()


def test_resuming_a_mistyped_folder_starts_nothing(cli, tmp_path):
    assert "no run to resume" in cli("evolve", "--resume", "--out", "typo", status=1).stderr
    assert not list(tmp_path.iterdir())
