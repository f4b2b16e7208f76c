"""The learner for any game, on a duel whose odds are known."""

import json
import math
import random
import runpy
from pathlib import Path

import numpy as np
import pytest

from evoleven import EvolevenError, OpponentLearner

# Strength, clumsiness, and a style that changes only how good a round is.
START, LOW, HIGH = [5, 0.5, 0], [0, 0, -1], [10, 1, 1]


def duel(genes, skill, chance):
    strength, clumsiness, style = genes
    odds = math.exp(strength - 5 - 6 * (clumsiness - 0.5) - skill)
    return chance.random() < odds / (1 + odds), (1 + style) / 2


def rehearsal(genes, seed):
    return duel(genes, 0, random.Random(seed))


def share_lost(learner, skills, chance):
    lost = 0
    for skill in skills:
        assert (learner.opponents >= LOW).all() and (learner.opponents <= HIGH).all()
        won, quality = duel(learner.opponents, skill, chance)
        learner.tell(won, quality)
        lost += won
        for _ in range(10):
            learner.rehearse()
    return 100 * lost / len(skills)


@pytest.mark.parametrize("help_given", [{}, {"harder": [1, -1, 0]}, {"play": rehearsal}])
@pytest.mark.parametrize("band", [(40, 60), (15, 35)])
def test_the_band_is_held_as_the_player_improves_and_changes(help_given, band):
    learner, chance = OpponentLearner(START, LOW, HIGH, band=band, **help_given), random.Random(1)
    for skills in np.linspace(-3, 3, 130), [-3] * 130:
        share_lost(learner, skills[:30], chance)
        assert band[0] - 5 <= share_lost(learner, skills[30:], chance) <= band[1] + 5
    assert learner.opponents[2] > 0.3


def test_a_function_alone_is_enough_and_leaves_the_callers_chance_alone():
    learner = OpponentLearner([9, 0.1, 0], LOW, HIGH, play=rehearsal)
    before = random.getstate()
    for _ in range(30):
        learner.race()
    assert random.getstate() == before
    assert 0.3 < np.mean([rehearsal(learner.opponents, seed)[0] for seed in range(300)]) < 0.7


def test_a_round_that_yields_is_spread_over_frames_within_the_budget(monkeypatch):
    def slow_round(genes, seed):
        nonlocal now
        for _ in range(50):
            now += 0.0003
            yield
        return True

    now, frames, more = 0.0, [], True
    monkeypatch.setattr("evoleven.ga.opponents.learner.time.perf_counter", lambda: now)
    learner = OpponentLearner(START, LOW, HIGH, play=slow_round)
    learner.tell(False)
    while more:
        start, more = now, learner.think(0.002)
        frames.append(now - start)
    assert 0.0015 < max(frames) <= 0.002 and sum(frames) > 1


@pytest.mark.parametrize("play", [None, rehearsal])
def test_a_restored_learner_goes_on_alike(play):
    learners = [OpponentLearner(START, LOW, HIGH, play=play) for _ in range(2)]
    share_lost(learners[0], [1] * 17, random.Random(1))
    state = json.loads(json.dumps(learners[0].state()))
    for learner in learners:
        learner.restore(state)
        share_lost(learner, [1] * 30, random.Random(2))
    assert learners[0].state() == learners[1].state() != state


def test_genes_keep_their_shape():
    assert OpponentLearner(np.zeros((4, 3)), LOW, HIGH).opponents.shape == (4, 3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"genes": []}, "1 to 100000 numbers"),
        ({"genes": [1, "fast", 0]}, "genes must be finite numbers"),
        ({"genes": [11, 0, 0]}, "gene 0 is 11, with a range of 0 to 10"),
        ({"low": [0, 0]}, "one for each gene"),
        ({"harder": 0}, "all zero"),
        ({"band": (0.4, 0.6)}, "in percent"),
        ({"play": "rehearsal"}, "must be a function"),
        ({"play": lambda genes, seed: None}, "None is not a round's result"),
        ({"play": lambda genes, seed: (True, math.nan)}, "not a round's result"),
    ],
)
def test_bad_input_is_named(change, cause):
    with pytest.raises(EvolevenError, match=cause):
        OpponentLearner(**{"genes": START, "low": LOW, "high": HIGH, **change}).race()


def test_the_example_holds_its_band():
    shares = runpy.run_path(Path(__file__).parents[2] / "examples/own_game.py")["shares"]
    assert all(30 <= share <= 70 for share in shares.values()) and len(shares) == 2
