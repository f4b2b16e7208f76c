import csv
import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import evoleven
from evoleven import EvolevenError, deadend
from evoleven.deadend.paper import experiments
from evoleven.deadend.paper.claims import CELLS, judge_claims
from evoleven.deadend.paper.findings import Findings


def test_train_adapt_and_evaluate(cli, tmp_path):
    small = (
        "--stage",
        "pillars",
        "--set",
        "time_limit=8",
        "--set",
        "dog_count=4",
        "--set",
        "population=10",
        "--generations",
        3,
    )
    trained = json.loads(cli("deadend", "train", "--player", "EA", *small, "--json").stdout)
    adapt = (
        "--dogs",
        trained["folder"],
        "--band",
        "40-60%",
        "--steps",
        3000,
        "--set",
        "measure_every=2500",
        "--out",
        "run",
    )
    assert "Next: " in cli("deadend", "adapt", *adapt, "--player", "ea", "--player", "cb").stdout
    rows = list(csv.DictReader((tmp_path / "run/logbook.csv").read_text().splitlines()))
    assert [row["player"] for row in rows] == ["ea", "ea", "ea", "cb", "cb"]
    dogs = deadend.load_dogs(tmp_path / "run")
    assert (len(dogs.genomes), len(dogs.stage.exits), dogs.stage.step_limit) == (4, 2, 480)
    printed = cli("deadend", "evaluate", "--dogs", "run/best.json", "--games", 70, "--json").stdout
    assert json.loads(printed) == deadend.evaluate(tmp_path / "run", games=70).to_plain()
    assert {"performance", "interest"} <= json.loads(printed).keys()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["evaluate", "--set", "dogcount=3"], "did you mean 'dog_count'"),
        (["train", "--set", "exit_width=50"], "does not fit"),
        (["train", "--stage", "piilars"], "did you mean 'pillars'"),
        (["train", "--player", "bot.py"], "bot.py: no such file"),
        (["adapt", "--band", "half"], "as in 40-60"),
        (["adapt", "--dogs", "followers"], "no net"),
        (["reproduce", "--runs", "0"], "runs"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing(cli, tmp_path, arguments, cause):
    [line] = cli("deadend", *arguments, status=1).stderr.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_workers_do_not_change_a_score():
    scores = [
        deadend.evaluate("untrained", games=10_100, preset="paper", workers=count)
        for count in (1, 2)
    ]
    assert scores[0] == scores[1]
    assert scores[0].games == 10_100


def test_an_animation_moves_and_replaces_only_its_own_kind(tmp_path):
    film = tmp_path / "games.gif"
    for _ in range(2):
        deadend.evaluate(games=1, animation=film, animated_games=2)
    with Image.open(film) as image:
        assert image.n_frames > 100
    Image.new("P", (4, 4)).save(film)
    with pytest.raises(EvolevenError, match="exists"):
        deadend.evaluate(games=1, animation=film)


def test_reproduce_writes_both_tables_the_figure_and_the_verdicts(tmp_path):
    sizes = {"runs": 2, "untrained_teams": 2, "generations": 2, "steps": 5000}
    result = deadend.reproduce(tmp_path, workers=1, **sizes)
    assert (len(result["table1"]), len(result["table2"])) == (15, 9)
    assert {claim["number"][0] for claim in result["claims"]} == set("1234567")
    rows = list(csv.DictReader((tmp_path / "table1.csv").read_text().splitlines()))
    [row] = (row for row in rows if (row["dogs"], row["player"]) == ("Followers", "ea"))
    assert float(row["paper_performance"]) == 78.94
    assert float(row["performance_low"]) < float(row["performance"]) < 80
    assert (tmp_path / "interest.svg").exists()
    assert "fitted" in (tmp_path / "report.html").read_text()


def test_reproduce_resumes_with_what_it_had_finished(tmp_path, monkeypatch):
    sizes = {"untrained_teams": 2, "generations": 1, "steps": 100, "workers": 1}
    whole = deadend.reproduce(runs=3, **sizes)
    train, trained = experiments._train_and_adapt, []

    def stop_once(settings, *job):
        trained.append(job)
        if len(trained) == 3:
            raise KeyboardInterrupt
        return train(settings, *job)

    monkeypatch.setattr(experiments, "_train_and_adapt", stop_once)
    with pytest.raises(KeyboardInterrupt):
        deadend.reproduce(tmp_path, runs=2, **sizes)
    manifest = (tmp_path / "run.json").read_text()
    (tmp_path / "run.json").write_text(manifest.replace('"steps": 100', '"steps": 200'))
    with pytest.raises(EvolevenError, match="was edited"):
        deadend.reproduce(tmp_path, resume=True)
    (tmp_path / "run.json").write_text(manifest)
    assert deadend.reproduce(tmp_path, resume=True, runs=3, workers=1) == whole
    assert trained.count(("rm", 0)) == trained.count(("rm", 1)) == 1
    assert deadend.reproduce(tmp_path, resume=True, runs=2, workers=1) != whole
    kept = json.loads((tmp_path / "earlier/tables/result.json").read_text())
    assert kept["table1"] == whole["table1"]
    with pytest.raises(EvolevenError, match="has its own report"):
        evoleven.report(tmp_path)
    (tmp_path / "experiments/cb-2.npz").write_bytes(b"PK\x03\x04")
    with pytest.raises(EvolevenError, match=r"cb-2\.npz: damaged"):
        deadend.reproduce(tmp_path, resume=True, workers=1)


@pytest.mark.parametrize(
    ("gain", "verdict"), [(1, "held"), (-1, "did not hold"), (0, "inconclusive")]
)
def test_verdicts_follow_the_findings(gain, verdict):
    def sample(performance, interest):
        noise = generator.normal(0, [1, 0.01, 1], (5, 3))
        return list(np.add([performance, interest, 0], [*noise, *-noise]))

    generator, found = np.random.default_rng(0), Findings(habits=["hunt", "guard", "mix"])
    for dogs, player in CELLS:
        found.offline[dogs, player] = sample(50 + 20 * gain * (dogs == player), 0.5)
        found.offline["followers", player] = sample(50, 0.5 + 0.1 * gain)
        found.offline["untrained", player] = sample(50, 0.5 - 0.1 * gain)
        for later in found.early, found.best, found.final:
            later[dogs, player] = sample(50 - 30 * gain, 0.5 + 0.1 * gain)
    verdicts = {claim.number: claim.verdict for claim in judge_claims(found)}
    assert {verdicts[number] for number in ("1", "2a", "3", "4", "5a", "5b", "5c", "6b")} == {
        verdict
    }


def test_the_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = runpy.run_path(Path(__file__).parents[2] / "examples/deadend_loop.py")["game"]
    assert 30 <= game.score.performance <= 70
    assert len(deadend.load_dogs("my-dogs.json").genomes) == 8
