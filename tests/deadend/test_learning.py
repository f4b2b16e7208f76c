import json

import numpy as np
import pytest

from evoleven import EvolevenError, deadend
from evoleven.deadend.game.simulator import ChaseSimulator
from evoleven.deadend.learn.imitation import Imitation
from evoleven.deadend.learn.offline import OfflineTraining, Training
from evoleven.deadend.learn.online import Adaptation, OnlineLearning
from evoleven.deadend.learn.paper_rule import PaperRule, PaperSettings
from evoleven.ga.toolbox import seeded
from evoleven.ga.workers import Workers


@pytest.fixture(scope="module")
def trained():
    return deadend.train(player="ea", generations=40)


def random_team():
    return np.random.default_rng(0).uniform(-5, 5, (8, 47))


def finish(game, player):
    while not game.autoplay(player):
        pass


def test_training_learns_to_kill(trained):
    assert trained.score.performance >= 90
    assert trained.logbook[-1]["fitness_mean"] > trained.logbook[0]["fitness_mean"] + 10


def test_the_best_fifth_breed_equally():
    training = OfflineTraining(Training(mutation_rate=0), Workers())
    training.step(0)
    best = sorted(training.population, key=lambda one: -one.score)[:8]
    training.step(1)
    assert training.population == best * 5


def test_the_papers_rule_replaces_the_farthest_dog_by_the_closest():
    team, settings = random_team(), PaperSettings(mutation_rate=0)
    game = deadend.Game(deadend.Dogs(genomes=team.tolist()), seed=3)
    rule = PaperRule(settings, ChaseSimulator(settings.stage, "ea", seed=3), team)
    rule.simulator.restart()
    distances = np.zeros(8)
    for _ in range(25):
        game.autoplay("ea")
        distances += np.abs(np.subtract(game.dogs, game.player)).sum(axis=1)
        if game.outcome:
            game.restart()
    rule.learn(24)
    assert (rule.team == team).all()
    rule.learn(1)
    team[distances.argmax()] = team[distances.argmin()]
    assert (rule.team == team).all()


@pytest.mark.parametrize(("threshold", "changed"), [(0.0001, False), (0.5, True)])
def test_the_papers_rule_rests_above_its_threshold(threshold, changed):
    settings = PaperSettings(threshold=threshold)
    rule = PaperRule(settings, ChaseSimulator(settings.stage), random_team())
    with seeded(1):
        rule.learn(100)
    assert (rule.team != random_team()).any() == changed


def test_the_default_rule_is_more_interesting_than_the_papers(trained):
    def both_readings(rule):
        runs = [deadend.adapt(trained.dogs, rule=rule, steps=50_000, seed=n) for n in range(3)]
        return np.mean([(run.score.interest, run.score.survival.value) for run in runs], axis=0)

    assert (both_readings("band") > both_readings("paper") + 0.08).all()


@pytest.mark.parametrize("band", [(10, 30), (40, 60), (70, 90)])
def test_the_band_is_held_through_a_switch_of_player(trained, band):
    learnt = deadend.adapt(trained.dogs, players=["ea", "cb"], band=band, steps=40_000)
    assert learnt.logbook.select("steps")[-1] == 80_000
    assert learnt.player == "cb"
    assert band[0] - 5 <= learnt.score.performance <= band[1] + 5


@pytest.mark.parametrize("rule", ["band", "paper"])
def test_adaptation_resumes_exactly_from_the_middle_of_a_game(rule):
    settings = Adaptation(rule=rule, players=("rm", "cb"), steps=1999, measure_every=333)
    whole, resumed = (OnlineLearning(settings, random_team(), Workers()) for _ in range(2))
    for generation in range(15):
        assert whole.step(generation) == resumed.step(generation)
        saved = json.loads(json.dumps(resumed.state()))
        resumed = OnlineLearning(settings, np.zeros((8, 47)), Workers())
        resumed.restore(saved)
    assert whole.finished(15)
    assert json.dumps(whole.state()) == json.dumps(resumed.state())


def test_a_resumed_run_on_two_workers_ends_like_a_whole_one(tmp_path):
    deadend.train(tmp_path / "whole", generations=8, seed=5)
    deadend.train(tmp_path / "parts", generations=3, seed=5)
    deadend.train(tmp_path / "parts", generations=8, resume=True, workers=2)
    for name in ("best.json", "logbook.csv"):
        assert (tmp_path / "whole" / name).read_text() == (tmp_path / "parts" / name).read_text()


def test_an_adaptation_resumes_only_with_its_own_dogs(tmp_path, trained):
    deadend.adapt(trained.dogs, tmp_path, steps=2500)
    with pytest.raises(EvolevenError, match="started with other dogs"):
        deadend.adapt("untrained", tmp_path, resume=True)
    resumed = deadend.adapt(out=tmp_path, resume=True, steps=5000)
    assert resumed.dogs == deadend.adapt(trained.dogs, steps=5000).dogs


@pytest.mark.parametrize(("before", "player"), [("cb", "rm"), ("rm", "ea"), ("ea", "cb")])
def test_the_imitation_comes_to_fare_like_the_latest_player(before, player):
    game, imitation = deadend.Game("followers"), Imitation()
    for playing in [before] * 10 + [player] * 80:
        finish(game, playing)
        imitation.learn(game.choices)
        game.restart()
    simulator = ChaseSimulator(game.stage)
    simulator.set_dogs(None)
    simulator.imitate(imitation.tastes)
    modelled = simulator.play(games=1000)[0]
    real = deadend.evaluate("followers", player=player, games=1000)
    assert modelled["steps"].mean() == pytest.approx(real.steps / real.games, rel=0.15)


def test_a_few_games_bring_the_dogs_into_the_band(trained):
    game = deadend.Game(trained.dogs)
    learner = deadend.Learner(game, band=(40, 60))
    assert not learner.think()
    for _ in range(10):
        finish(game, "ea")
        learner.observe()
        learner.think(4000)
        game.restart(learner.dogs)
    assert 30 <= deadend.evaluate(learner.dogs, player="ea", games=1000).performance <= 70


def test_a_learner_refuses_misuse():
    with pytest.raises(EvolevenError, match="followers have no net"):
        deadend.Learner(deadend.Game("followers"))
    with pytest.raises(EvolevenError, match="in percent"):
        deadend.Learner(deadend.Game("untrained"), band=(0.4, 0.6))
    with pytest.raises(EvolevenError, match="after a game ends"):
        deadend.Learner(deadend.Game("untrained")).observe()


def test_a_setting_of_the_other_rule_is_not_silently_ignored():
    with pytest.raises(EvolevenError, match="the paper rule has no band"):
        deadend.adapt("untrained", rule="paper", band=(40, 60))


@pytest.mark.parametrize(
    ("learn", "unit", "length"), [(deadend.train, "generations", 2), (deadend.adapt, "steps", 500)]
)
def test_a_run_cannot_be_resumed_as_a_shorter_one(tmp_path, learn, unit, length):
    dogs = {"dogs": "untrained"} if unit == "steps" else {}
    learn(out=tmp_path, **dogs, **{unit: length})
    with pytest.raises(EvolevenError, match=f"already run {length} {unit}"):
        learn(out=tmp_path, resume=True, **{unit: length - 1})
    assert json.loads((tmp_path / "run.json").read_text())["settings"][unit] == length
