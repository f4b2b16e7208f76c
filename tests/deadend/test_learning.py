import json

import numpy as np
import pytest

from benchmarks.deadend import players
from evoleven import EvolevenError, deadend
from evoleven.deadend.game.choices import choose_settings
from evoleven.deadend.game.simulator import ChaseSimulator
from evoleven.deadend.game.stage import PAPER_STAGE
from evoleven.deadend.learn.offline import OfflineTraining, Training
from evoleven.deadend.learn.online import Adaptation, OnlineLearning
from evoleven.deadend.learn.paper_rule import PaperRule, PaperSettings
from evoleven.ga.toolbox import seeded
from evoleven.ga.workers import Workers


@pytest.fixture(scope="module")
def trained():
    return deadend.train(generations=10)


def random_team():
    return np.random.default_rng(0).uniform(-5, 5, (8, 47))


def random_dogs():
    return deadend.Dogs(genomes=random_team().tolist())


def kills_while_learning(game, learner, player, games):
    before = game.kills
    for _ in range(games):
        while not game.autoplay(player):
            pass
        learner.observe()
        learner.think(20_000)
        game.restart(learner.dogs)
    return 100 * (game.kills - before) / games


def test_the_papers_training_learns_to_kill():
    trained = deadend.train(player="ea", generations=40, preset="paper")
    assert trained.score.performance >= 90
    assert trained.logbook[-1]["fitness_mean"] > trained.logbook[0]["fitness_mean"] + 10


def test_default_training_kills_and_does_not_block_the_exit(trained):
    assert trained.score.performance >= 75
    assert trained.score.time_ups <= 0.02 * trained.score.games


def test_the_best_fifth_breed_equally():
    training = OfflineTraining(Training(mutation_rate=0, stage=PAPER_STAGE), Workers())
    training.step(0)
    best = sorted(training.population, key=lambda one: -one.score)[:8]
    training.step(1)
    assert training.population == best * 5


def test_the_papers_rule_replaces_the_farthest_dog_by_the_closest():
    team, settings = random_team(), PaperSettings(mutation_rate=0, stage=PAPER_STAGE)
    game = deadend.Game(deadend.Dogs(genomes=team.tolist()), seed=3)
    rule = PaperRule(settings, ChaseSimulator(settings.stage, "ea", seed=3), random_dogs())
    rule.simulator.restart()
    distances = np.zeros(8)
    for _ in range(25):
        game.autoplay("ea")
        distances += np.abs(np.subtract(game.dogs, game.player)).sum(axis=1)
        if game.outcome:
            game.restart()
    rule.learn(24)
    assert (rule.nets == team).all()
    rule.learn(1)
    team[distances.argmax()] = team[distances.argmin()]
    assert (rule.nets == team).all()


@pytest.mark.parametrize(("threshold", "changed"), [(0.0001, False), (0.5, True)])
def test_the_papers_rule_rests_above_its_threshold(threshold, changed):
    settings = PaperSettings(threshold=threshold, stage=PAPER_STAGE)
    rule = PaperRule(settings, ChaseSimulator(settings.stage), random_dogs())
    with seeded(1):
        rule.learn(100)
    assert (rule.nets != random_team()).any() == changed


@pytest.mark.parametrize(("player", "band"), [("ea", (40, 60)), ("cb", (10, 30)), ("cb", (70, 90))])
def test_adapted_dogs_give_a_real_chase_within_the_band(trained, player, band):
    learnt = deadend.adapt(trained.dogs, players=["rm", player], band=band, steps=1_200_000)
    score = learnt.score
    assert learnt.logbook.select("steps")[-1] == 2_400_000
    assert band[0] - 5 <= score.performance <= band[1] + 5
    assert score.median_seconds >= 4
    assert score.instant_games <= 0.02 * score.games and score.time_ups <= 0.05 * score.games


def test_on_the_papers_stage_the_band_comes_before_the_chase():
    hunters = deadend.train(player="rm", stage="paper", generations=20).dogs
    assert 35 <= deadend.adapt(hunters, players="rm", band=(40, 60)).score.performance <= 65


@pytest.mark.parametrize("stage", ["paper", "rooms"])
@pytest.mark.parametrize("rule", ["band", "paper"])
def test_adaptation_resumes_exactly_from_the_middle_of_a_game(rule, stage):
    sizes = {"steps": 1999, "measure_every": 333, "measure_games": 2}
    settings = choose_settings(
        Adaptation, {"rule": rule, "players": ("rm", "cb"), "stage": stage, **sizes}
    )
    whole, resumed = (OnlineLearning(settings, random_dogs(), Workers()) for _ in range(2))
    for generation in range(15):
        assert whole.step(generation) == resumed.step(generation)
        saved = json.loads(json.dumps(resumed.state()))
        resumed = OnlineLearning(settings, random_dogs(), Workers())
        resumed.restore(saved)
    assert whole.finished(15)
    assert json.dumps(whole.state()) == json.dumps(resumed.state())


@pytest.mark.parametrize(
    ("first", "second"), [(players.wall_runner, players.person), ("cb", players.zigzagger)]
)
def test_the_learner_holds_the_band_and_follows_a_change_of_player(first, second):
    game = deadend.Game("untrained")
    learner = deadend.Learner(game, band=(40, 60))
    assert not learner.think()
    with seeded(1):
        for player in first, second:
            kills_while_learning(game, learner, player, 20)
            assert 35 <= kills_while_learning(game, learner, player, 40) <= 65


def test_rehearsal_evolves_the_nets_and_keeps_to_its_steps():
    game = deadend.Game("untrained")
    learner, nets = deadend.Learner(game), game.nets.tolist()
    kills_while_learning(game, learner, "cb", 12)
    assert not np.allclose(learner.dogs.genomes, nets)
    while not game.autoplay("cb"):
        pass
    learner.observe()
    # A race is at least 70 games of some hundreds of steps.
    assert all(learner.think(500) for _ in range(40))
    assert not learner.think(10**7)


def test_a_stand_in_retraces_a_route():
    game = deadend.Game(
        "untrained", stage={"dog_count": 1, "dog_starts": [[43, 43]], "dog_speed": 0.1}
    )
    while not game.autoplay(players.wall_runner):
        pass
    simulator = ChaseSimulator(game.stage)
    simulator.stand_in(game.trail, caution=0)
    simulator.restart()
    [ending], _ = simulator.play(games=1)
    assert game.outcome == "escape" and game.seconds > 12
    assert ending["steps"] == pytest.approx(game.steps, abs=15)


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
