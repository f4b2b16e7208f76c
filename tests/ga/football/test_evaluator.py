import multiprocessing
import pickle
import threading

import numpy as np
import pytest
from deap import base, creator
from hypothesis import given
from hypothesis import strategies as st

import evoleven
from evoleven import Evaluator, EvolevenError, Genome
from evoleven.arena.parameters import GameParameters

SHORT = {"half_time": 20}
EXPERT = evoleven.load_team("expert").replace(params=[0.5, -30])
ALL_GENES = Genome(EXPERT, ["table", "tactics", "formation", "params"])
SHARED = ("ball_distance", "in_rival_half", "in_rival_area", "possession", "passes", "shots")


@pytest.fixture
def evaluator():
    with Evaluator(1) as evaluator:
        yield evaluator


def test_calls_differ_and_the_evaluators_seed_repeats_them_on_any_workers():
    def calls(workers, seed):
        with Evaluator(workers, seed=seed) as evaluator:
            played = [evaluator.play(["swarm"] * 2, "scripted", 3, **SHORT) for _ in range(2)]
        return np.array([games.ball_distance for games in played])

    distances = calls(1, 5)
    assert distances.shape == (2, 2, 3) and len(np.unique(distances)) == 6
    assert np.array_equal(distances[:, 0], distances[:, 1])
    assert np.array_equal(calls(2, 5), distances) and not np.isin(calls(1, 6), distances).any()


def test_a_given_seed_plays_the_games_of_match(evaluator):
    games = evaluator.play(["swarm"] * 2, "scripted", 2, seed=9, **SHORT)
    results = evoleven.match("swarm", "scripted", games=2, seed=9, workers=1, **SHORT).results
    assert games.ball_distance[1].tolist() == [each.team.ball_distance for each in results]
    apart = evaluator.play(["swarm"] * 2, "scripted", 2, seed=9, shared_seeds=False, **SHORT)
    assert len(np.unique(apart.seed)) == 4


def test_a_pool_is_met_in_turn_and_on_both_sides(evaluator):
    games = evaluator.play("scripted", ["random", "swarm"], 4, **SHORT)
    assert games.opponent.tolist() == [[0, 1, 0, 1]] and games.left.tolist() == [[1, 1, 0, 0]]
    assert games.opponent_ball_distance[0, ::2].min() > games.opponent_ball_distance[0, 1::2].max()
    met = {evaluator.play("swarm", ["swarm"] * 2, half_time=1).opponent.item() for _ in range(12)}
    assert met == {0, 1}


def test_teams_play_each_other_once_for_both_rows(evaluator):
    games = evaluator.play(["random", "swarm", "expert"], games=2, **SHORT)
    assert games.opponent.tolist() == [[1, 1, 2, 2], [0, 0, 2, 2], [0, 0, 1, 1]]
    assert games.goal_difference.sum() == 0
    assert np.array_equal(games.passes[2, :2], games.opponent_passes[0, 2:])
    assert np.array_equal(games.left[2, :2], ~games.left[0, 2:])
    assert games.visits.shape == (3, 4, 3, EXPERT.cells) and not games.visits[:2, ..., 144:].any()
    assert games.visits[2, ..., 144:].any()


def test_the_statistics_are_those_of_the_logs(evaluator, tmp_path):
    options = {"games": 2, "seed": 3, "half_time": 70}
    games = evaluator.play(["expert", "swarm"], "scripted", **options)
    logs = evaluator.play(["expert", "swarm"], "scripted", log=tmp_path, **options).log
    assert games.shots.any() and games.passes.any() and games.goals_for.any()
    for at in np.ndindex(logs.shape):
        stats, order = evoleven.stats(logs[at]), 1 if games.left[at] else -1
        ours, theirs = (stats.left, stats.right)[::order]
        assert (games.goals_for[at], games.goals_against[at]) == (ours.goals, theirs.goals)
        for prefix, side in ("", ours), ("opponent_", theirs):
            for name in SHARED:
                expected = pytest.approx(getattr(side, name), abs=1e-4)
                assert getattr(games, prefix + name)[at] == expected, name
        log = evoleven.read_log(logs[at])
        seconds = np.searchsorted(log.time, range(10, 1401, 10))
        ball, players = order * log.ball[seconds], order * log.players[seconds]
        players = players[:, :11] if order == 1 else players[:, 11:]
        assert games.ball_place[at] == pytest.approx(ball.mean(axis=0))
        assert games.places[at] == pytest.approx(players.mean(axis=0))
        for places, counted in (ball, games.ball_map), (players.reshape(-1, 2), games.player_map):
            inside = np.clip(places, (-52, -33), (52, 33)).T
            counts, *_ = np.histogram2d(*inside, (12, 8), [(-52.5, 52.5), (-34, 34)])
            assert np.array_equal(counted[at], counts)


def test_deaps_map_runs_a_scripts_function_in_new_interpreters(monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none: "spawn")
    creator.create("Closeness", base.Fitness, weights=(-1,))
    creator.create("Table", list, fitness=creator.Closeness)
    genome = Genome("scripted")

    def scores(workers):
        with Evaluator(workers) as evaluator:

            def evaluate(table):
                games = evaluator.play(genome.decode(table), "swarm", half_time=5)
                return (games.ball_distance.item(),)

            toolbox = base.Toolbox()
            toolbox.register("map", evaluator.map)
            toolbox.register("evaluate", evaluate)
            tables = [creator.Table(genome.encode())] * 3
            return toolbox.map(toolbox.evaluate, tables) + toolbox.map(toolbox.evaluate, tables)

    assert len(set(alone := scores(1))) == 6 and scores(2) == alone


def test_it_goes_on_after_bad_input():
    lock = threading.Lock()

    def locked(_):
        return lock

    with Evaluator(2) as evaluator:
        for call, message in [
            (lambda: evaluator.map(locked, [1]), "function locked cannot be sent"),
            (lambda: evaluator.play(locked, "swarm"), "player locked cannot be sent"),
            (lambda: evaluator.map(ALL_GENES.decode, [[1, 2]]), "length is 2"),
            (lambda: evaluator.play([np.zeros(144)], "swarm"), "is not a team"),
            (lambda: evaluator.play("swarm"), "nobody to play"),
            (lambda: evaluator.play("swarm", []), "nobody to play"),
            (lambda: evaluator.play("swarm", "swarm", 0), "games must be"),
            (lambda: evaluator.play("swarm", "swarm", 10**9), "GB"),
            (lambda: evaluator.play("swarm", "swarm", seed=1.5), "seed must be"),
            (lambda: evaluator.play("swarm", "swarm", parameters={"bal_rand": 0}), "'ball_rand'"),
            (lambda: evaluator.play("swarm", "swarm", parameters={"ball_rand": 2}), "ball_rand"),
            (lambda: pickle.loads(pickle.dumps(evaluator)).play("swarm", "swarm"), "a copy"),
        ]:
            with pytest.raises(EvolevenError, match=message):
                call()
        assert evaluator.play("swarm", "swarm", 2, **SHORT).ball_distance.all()
    with pytest.raises(EvolevenError, match="closed"):
        evaluator.play("swarm", "swarm")


def test_server_parameters_reach_the_game_and_its_log(evaluator, tmp_path):
    def stray(**parameters):
        """How far the ball ends from where its velocity pointed, in the typical cycle."""
        games = evaluator.play("swarm", "swarm", log=tmp_path, parameters=parameters, **SHORT)
        log = evoleven.read_log(games.log.item())
        rolling = abs(log.ball_velocity[:-1]) > 0.3
        return np.median(abs(np.diff(log.ball, axis=0) - log.ball_velocity[:-1])[rolling])

    assert stray(ball_rand=0) < 2e-4 < 1e-3 < stray() < stray(ball_rand=0.5)


@pytest.mark.parametrize("end", [0, 1])
def test_a_game_is_played_at_either_end_of_every_range(evaluator, end):
    ranges = {
        name: it["anyOf"][0]
        for name, it in GameParameters.model_json_schema()["properties"].items()
    }
    parameters = {name: it.get(("minimum", "maximum")[end], end) for name, it in ranges.items()}
    parameters["drop_ball_time"] = 100  # at 1, the referee lets nobody near the ball
    games = evaluator.play("expert", "scripted", parameters=parameters, **SHORT)
    assert np.isfinite(games.places).all() and games.possession + games.opponent_possession == 100


@given(st.integers(0, 2**32))
def test_any_vector_within_bounds_is_a_team_and_comes_back(seed):
    genome = ALL_GENES
    shares = np.random.default_rng(seed).uniform(-0.1, 1.1, len(genome))
    vector = np.clip(genome.low + shares * (genome.high - genome.low), genome.low, genome.high)
    team = genome.decode(vector)
    vector[genome.parts["table"]] = vector[genome.parts["table"]].round()
    assert np.array_equal(genome.encode(team), vector)


def test_a_genome_names_its_genes_and_changes_nothing_else():
    genome = ALL_GENES
    vector = genome.encode(EXPERT)
    assert genome.decode(vector) == EXPERT
    assert len(set(genome.names)) == len(genome) == len(genome.low)
    vector[genome.names.index("formation.ball(0,0).10.y")] = 7
    vector[genome.names.index("tactics.roam")] = 2
    vector[genome.names.index("params[1]")] = 50
    team = genome.decode(vector)
    assert team.formation.lineups[team.formation.balls.index(0)][9].imag == 7
    assert (team.tactics.roam, team.params.tolist(), team.tables) == (2, [0.5, 50], EXPERT.tables)
    assert Genome(EXPERT, "params", params_range=(-40, 1)).high.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Genome(EXPERT, "params").decode([0, np.nan]), r"gene 1, params\[1\], is NaN"),
        (lambda: Genome(EXPERT, "params").decode([9, 0]), "is 9.0; its bounds are -4 and 4"),
        (lambda: Genome(EXPERT, "params").decode([[0, 0]]), "flat list of numbers"),
        (lambda: Genome(EXPERT, "params").decode(["1", "2"]), "flat list of numbers"),
        (lambda: Genome(EXPERT, "params", params_range=(1, 0)), "params_range"),
        (lambda: Genome(EXPERT, ["tactic"]), "did you mean 'tactics'"),
        (lambda: Genome(EXPERT, []), "choose from table"),
        (lambda: Genome("scripted", "tactics"), "has no tactics"),
        (lambda: Genome("scripted", "params"), "has no params"),
        (lambda: Genome("scripted").encode(EXPERT), "shape of their table"),
    ],
)
def test_a_bad_genome_or_vector_is_named(call, message):
    with pytest.raises(EvolevenError, match=message):
        call()
