"""The paper's game against the rules, restated here in plain Python and in centimetres."""

import math
import statistics
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoleven import EvolevenError, deadend
from evoleven.deadend.game.measures import score
from evoleven.deadend.game.simulator import ChaseSimulator, endings_from
from evoleven.deadend.game.stage import PAPER_STAGE, Stage
from evoleven.deadend.game.state import ESCAPE, KILL

PAPER = Stage(**PAPER_STAGE)
DOOR = (8, 16)
MOVES = {"right": (2, 0), "up": (0, 2), "left": (-2, 0), "down": (0, -2)}


def moved(place, move):
    return tuple(min(max(a + b, 0.75), 15.25) for a, b in zip(place, move, strict=True))


def net_move(genome, dog, others, player):
    nearest = min(others, key=lambda other: round(math.dist(other, dog), 6), default=dog)
    inputs = (np.array([player, nearest, DOOR]) - dog).ravel() / 16
    neurons = np.reshape(genome[:-2], (-1, 9))
    urge = np.tanh(neurons[:, :6] @ inputs + neurons[:, 6]) @ neurons[:, 7:] + genome[-2:]
    x, y = 1.5 * np.tanh(urge)
    return (x, 0) if abs(urge[0]) > abs(urge[1]) else (0, y)


def overlaps(player, dog):
    gaps = [max(abs(a - b) - 0.75, 0) for a, b in zip(player, dog, strict=True)]
    return round(math.hypot(*gaps), 6) < 0.75


def still_dogs(**stage):
    """Dogs that give no format are of format 1, and so on the paper's stage."""
    return deadend.Game(deadend.Dogs(genomes=[[0.0] * 47]), stage=stage)


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from([1, 3, 8, 13]))
def test_every_step_follows_the_rules(seed, count):
    generator = np.random.default_rng(seed)
    genomes = generator.uniform(-5, 5, (count, 47))
    game = deadend.Game(deadend.Dogs(genomes=genomes.tolist()), stage={"dog_count": count})
    while not game.outcome:
        player, dogs = game.player, game.dogs
        move = generator.choice(list(MOVES), p=[0.2, 0.5, 0.2, 0.1])
        outcome = game.step(move)
        assert game.player == pytest.approx(moved(player, MOVES[move]))
        for index, dog in enumerate(dogs):
            expected = net_move(genomes[index], dog, dogs[:index] + dogs[index + 1 :], player)
            assert game.dogs[index] == pytest.approx(moved(dog, expected), abs=0.027)
        x, y = game.player
        if any(overlaps(game.player, dog) for dog in game.dogs):
            assert outcome == "kill"
        elif y == 15.25 and abs(x - 8) <= 2:
            assert outcome == "escape"
        else:
            assert outcome == ("time up" if game.steps == 100 else None)


def test_the_cost_based_player_takes_the_cheapest_move():
    game = deadend.Game("untrained", preset="paper")
    for _ in range(300):
        costs = {
            (place := moved(game.player, move)): math.dist(place, DOOR)
            + 3 * sum(1 / (abs(x - place[0]) + abs(y - place[1]) + 0.05) for x, y in game.dogs)
            for move in MOVES.values()
        }
        outcome = game.autoplay("cb")
        taken = min(costs, key=lambda place: math.dist(place, game.player))
        assert costs[taken] == pytest.approx(min(costs.values()))
        if outcome:
            game.restart("untrained")


@pytest.mark.parametrize(
    ("player", "performance", "interest"),
    [("rm", 98.54, 0.466), ("ea", 78.94, 0.763), ("cb", 71.51, 0.709)],
)
def test_followers_are_near_the_papers_table(player, performance, interest):
    found = deadend.evaluate("followers", player=player, games=5000, preset="paper")
    assert found.performance == pytest.approx(performance, abs=5)
    assert found.interest == pytest.approx(interest, abs=0.05)


def test_roaming_is_the_entropy_of_cell_visits():
    game, entropies = deadend.Game("untrained", preset="paper"), []
    for _ in range(5):
        visits = Counter()
        while not game.outcome:
            game.autoplay("rm")
            visits.update((round(x * 20) // 30, round(y * 20) // 30) for x, y in game.dogs)
        shares = np.array(list(visits.values())) / visits.total()
        entropies.append(-shares @ np.log(shares) / math.log(visits.total()))
        game.restart()
    assert game.score.observed.roaming == pytest.approx(np.mean(np.array(entropies) ** 4))


@given(st.lists(st.tuples(st.booleans(), st.integers(3, 100)), min_size=2, max_size=50))
def test_both_readings_of_interest(games):
    def interest(lives, span):
        most = 0.5 * math.sqrt(len(lives) / (len(lives) - 1)) * span
        variety = min(statistics.stdev(lives) / most, 1) if span else 0
        return (math.sqrt(1 - statistics.mean(lives) / max(lives)) + 2 * variety + 0.5**4) / 4

    found = score(endings_from((KILL if kill else ESCAPE, n, 0.5, 0) for kill, n in games), PAPER)
    lengths = [steps for _, steps in games]
    assert found.interest == pytest.approx(interest(lengths, max(lengths) - min(lengths)))
    assert found.survival.value == pytest.approx(interest([n if k else 100 for k, n in games], 97))


def test_interest_is_a_mean_over_blocks():
    results = ChaseSimulator(PAPER, "rm").play(games=100)[0]
    halves = [score(half, PAPER).interest for half in (results[:50], results[50:])]
    assert score(results, PAPER).interest == pytest.approx(np.mean(halves))


def test_outlasting_the_dogs_is_a_win():
    game = still_dogs(step_limit=7)
    assert [game.step("stay") for _ in range(7)] == [None] * 6 + ["time up"]
    assert (game.kills, game.wins) == (0, 1)
    with pytest.raises(EvolevenError, match="restart"):
        game.step("up")


@pytest.mark.parametrize(("checks", "outcome"), [(1, None), (4, "kill")])
def test_jumping_over_a_dog_is_caught_only_by_checks_along_the_path(checks, outcome):
    stage = {"dog_count": 1, "dog_starts": [[0.75, 5]], "player_speed": 8, "kill_checks": checks}
    game = still_dogs(**stage)
    assert [game.step(move) for move in ("left", "left", "up")] == [None, None, outcome]


@pytest.mark.parametrize("block", [False, True])
def test_dogs_overlap_unless_they_block(block):
    game, closest = deadend.Game("followers", preset="paper", stage={"dogs_block": block}), math.inf
    while not game.step("stay"):
        gaps = np.abs(np.array(game.dogs)[:, None] - game.dogs).max(axis=2)
        closest = min(closest, gaps[np.triu_indices(8, 1)].min())
    assert (closest > 1.499) == block


@pytest.mark.parametrize(
    ("stage", "move"),
    [({}, (0, 1.5)), ({"diagonal_dogs": True}, (1.15, 1.5)), ({"biases": False}, (0, 0))],
)
def test_output_settings(stage, move):
    game = deadend.Game(deadend.Dogs(genomes=[[0] * 45 + [1, 5]]), stage=stage)
    before = game.dogs[0]
    game.step("stay")
    assert np.subtract(game.dogs[0], before) == pytest.approx(move)


@settings(max_examples=40)
@given(st.floats(8, 100), st.floats(8, 100), st.integers(1, 32), st.integers(1, 32))
def test_everyone_stays_on_any_stage(width, height, count, hidden):
    stage = {"width": width, "height": height, "dog_count": count, "hidden": hidden, "cell": 2}
    try:
        game = deadend.Game("untrained", preset="paper", stage=stage)
    except EvolevenError as error:
        assert "would start at" in str(error)
        return
    while not game.autoplay("cb"):
        places = np.array([game.player, *game.dogs])
        assert (places > 0.7).all() and (places < (width - 0.7, height - 0.7)).all()


@pytest.mark.parametrize("base", [{}, PAPER_STAGE])
def test_any_number_of_dogs_fits_an_open_stage(base):
    assert [len(set(Stage(**base, dog_count=n).starts)) for n in range(1, 33)] == list(range(1, 33))


@pytest.mark.parametrize(
    ("dogs", "player", "stage", "kills", "steps"),
    [
        ("followers", "rm", {}, 500, 2979),
        ("untrained", "ea", {}, 318, 3159),
        ("untrained", "cb", {}, 47, 13792),
        ("untrained", "cb", {"dogs_block": True}, 99, 13530),
        ("untrained", "rm", {"diagonal_dogs": True, "kill_checks": 3}, 195, 32711),
        ("followers", "cb", {"dog_count": 13, "width": 21, "height": 19}, 213, 4668),
    ],
)
def test_the_papers_games_are_those_of_the_first_release(dogs, player, stage, kills, steps):
    found = deadend.evaluate(dogs, player=player, games=500, stage=stage, preset="paper")
    assert (found.kills, found.steps) == (kills, steps)
