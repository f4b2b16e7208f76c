import json

import numpy as np
import pytest

import evoleven
from evoleven import EvolevenError
from evoleven.arena.scenarios.builtin import BUILTIN_SCENARIOS

STRIKER = {"players": [{"number": 9, "x": -30}]}


def face_ball(seen, mask):
    return 7


def shoot_or_chase(seen, mask):
    return 3 if mask[3] else mask[1]


def test_the_match_scenario_is_the_match():
    with evoleven.Evaluator(workers=1) as evaluator:
        whole = evaluator.play("expert", "scripted", seed=4, half_time=40)
        episode = evaluator.play("expert", "scripted", seed=4, half_time=40, scenario="match")
    for name in ("goals_for", "goals_against", "ball_distance", "passes", "places", "visits"):
        np.testing.assert_equal(getattr(episode, name), getattr(whole, name))
    assert episode.ending[0, 0] == "full_time" and episode.reward == whole.goal_difference


def test_the_evaluator_ranks_keepers(tmp_path):
    keepers = ["always-hold", "random-keepers", "hand-coded"]
    with evoleven.Evaluator(workers=1) as evaluator:
        held = evaluator.play(keepers, games=150, scenario="keepaway-3v2")
        logged = evaluator.play("expert", games=2, scenario="counter-attack", log=tmp_path)
        with pytest.raises(EvolevenError, match="swarm cannot keep the ball"):
            evaluator.play("swarm", scenario="keepaway-3v2")
    hold, random, hand_coded = held.reward.mean(axis=1)
    assert 2 < hold < random < hand_coded
    assert set(held.ending.flat) == {"captured", "out"} and held.passes[2].mean() > 3
    assert len(evoleven.read_log(logged.log[0, 1]).ball) == logged.cycles[0, 1] + 1


def test_the_learners_side_is_the_one_that_a_team_takes():
    with evoleven.Evaluator(workers=1) as evaluator:
        goalie = evoleven.load_scenario("offense-1v1", learners="right")
        games = evaluator.play("expert", games=30, scenario=goalie)
    assert not games.left.any() and games.goals_against.any()
    np.testing.assert_equal(games.reward, -games.goals_against)


@pytest.mark.parametrize(
    ("scene", "ending", "reward"),
    [
        ({"ball": {"x": 45, "velocity": [2, 0]}}, "goal", 1),
        ({"ball": {"x": -45, "velocity": [-2, 0]}}, "conceded", -1),
        ({"ball": {"y": 30, "velocity": [0, 2]}, "reward": {"out": -3}}, "out", -3),
        ({"ball": {"velocity": [2, 0]}, "ends": {"area": {"x": [-5, 5], "y": [-5, 5]}}}, "out", 0),
        ({"ends": {"cycles": 7}, "reward": {"cycle": 0.5}}, "out_of_time", 3.5),
        ({"ends": {"untouched": 5}}, "untouched", 0),
        (
            {
                "ball": {"x": 45},
                "right": {"players": [{"number": 1, "x": 48, "body": 180}]},
                "ends": {"captured": 2},
                "reward": {"captured": -2},
            },
            "captured",
            -2,
        ),
    ],
)
def test_each_ending(scene, ending, reward):
    played = evoleven.play_scenario({"left": STRIKER, **scene}, face_ball, episodes=3)
    assert set(played.ending) == {ending} and set(played.reward) == {reward}


def test_starts_are_drawn_from_their_ranges():
    env = evoleven.env("offense-1v2")
    starts = np.array([env.reset(seed=seed) and env.state()[:, :2] for seed in range(200)])
    (ball, striker, goalie, back), spread = starts.transpose(1, 0, 2), np.ptp(starts, axis=0)
    assert ball[:, 0].min() >= 0.5 and ball[:, 0].max() <= 10.5 and spread[0, 1] > 50
    assert abs(striker - ball).max() <= 12 and striker[:, 0].min() == 0
    assert (goalie == [50, 0]).all() and back[:, 0].min() >= 42


def test_the_corner_is_taken():
    played = evoleven.play_scenario("corner", episodes=30)
    assert {"goal", "captured"} <= set(played.ending) and played.cycles.min() > 20


def test_a_moment_of_a_log_starts_where_the_log_was(tmp_path):
    with evoleven.Evaluator(workers=1) as evaluator:
        path = evaluator.play("scripted", "swarm", half_time=10, log=tmp_path).log[0, 0]
    log = evoleven.read_log(path)
    frame = list(log.time).index(70)
    env = evoleven.env({"log": path, "cycle": 70}, learners="left_9")
    env.reset(seed=1)
    assert env.state()[0, :2] == pytest.approx(log.ball[frame])
    assert env.state()[1:, :2] == pytest.approx(log.players[frame])
    with pytest.raises(EvolevenError, match="but not 999"):
        evoleven.load_scenario({"log": path, "cycle": 999})


def test_every_scenario_comes_back_from_its_file(tmp_path):
    own = evoleven.load_team("swarm").replace(name="mine", params=[0.5])
    for scenario in (
        *map(evoleven.load_scenario, BUILTIN_SCENARIOS),
        evoleven.load_scenario("corner", opponent=own, ball={"y": 33}),
    ):
        evoleven.save_scenario(scenario, tmp_path / "task.json")
        assert evoleven.load_scenario(tmp_path / "task.json") == scenario


@pytest.mark.parametrize(
    ("base", "changes", "cause"),
    [
        ("Keepaway 3v2", {}, "did you mean 'keepaway-3v2'"),
        ("corner", {"rewards": {}}, "did you mean 'reward'"),
        ("corner", {"mode": "corner_kick"}, "did you mean 'corner_kick_"),
        ("corner", {"ball": {"x": 55}}, "off the pitch"),
        ("corner", {"ball": {"x": 0}}, "outside ends.area"),
        ("corner", {"ball": {"x": float("nan")}}, "ball.x.*finite"),
        ("corner", {"ball": {"x": [50, 40]}}, "low to high"),
        ("corner", {"ball": {"velocity": [1, 0]}}, "lies still"),
        ("corner", {"left": {"players": []}}, "needs a player"),
        ("corner", {"left": {"players": [{"number": 12}]}}, "players.0.number"),
        ("corner", {"left": {"players": [{"number": 2}] * 2}}, "two players have the number 2"),
        ("corner", {"left": 3}, "left"),
        ("corner", {"learners": ["left_2"]}, "'left_2' is not playing"),
        ("corner", {"ends": {"cycles": None}}, "ends by itself"),
        ("corner", {"parameters": {"ball_decay": 2}}, "parameters.ball_decay"),
        ("corner", {"team": "hand-coded"}, "only keepaway"),
        ("match", {"left": STRIKER}, "takes no places"),
        ("keepaway-3v2", {"left": STRIKER}, "two keepers"),
        ("keepaway-3v2", {"learners": "right"}, "only keepers"),
        ("keepaway-3v2", {"opponent": "expert"}, "cannot take the ball"),
    ],
)
def test_what_cannot_be_played_is_named(base, changes, cause):
    with pytest.raises(EvolevenError, match=cause):
        evoleven.play_scenario(base, **changes)


def test_the_command_saves_a_file_that_plays_alike(cli, tmp_path):
    built_in = cli("scenario", "offense-1v1", "--save", "mine.json", "--json").stdout
    assert json.loads(built_in) == evoleven.play_scenario(tmp_path / "mine.json").as_json()


def test_a_policy_plays_a_whole_match():
    def two_skills(seen, mask):
        is_restart = seen[8] != 0
        return 0 if is_restart else shoot_or_chase(seen, mask)

    team = evoleven.policy_team(two_skills, learners=["left_10", "left_11"])
    with evoleven.Evaluator(workers=1) as evaluator:
        games = evaluator.play(team, "random", games=2, half_time=20)
    assert games.shots.sum() > 0


@pytest.mark.rcssserver
def test_scenarios_play_on_rcssserver():
    scored = evoleven.play_scenario("offense-1v0", shoot_or_chase, episodes=3, server="rcssserver")
    assert scored.ending.tolist() == ["goal"] * 3 and scored.reward.tolist() == [1] * 3
    held = evoleven.play_scenario(
        "keepaway-3v2", lambda *_: 1, episodes=6, server="rcssserver", ends={"cycles": 60}
    )
    assert len(held.cycles) == 6 and held.cycles.mean() > 20 and held.cycles.max() <= 60


def test_keepers_evolve_and_the_run_goes_on_without_its_file(tmp_path):
    evoleven.save_scenario("keepaway-3v2", file := tmp_path / "task.json")
    small = {"offspring": 16, "games": 8, "test_games": 300, "workers": 1, "report": False}
    evoleven.evolve(tmp_path / "run", scenario=file, generations=1, **small)
    file.unlink()
    run = evoleven.evolve(tmp_path / "run", resume=True, generations=8, workers=1)
    hand_coded = evoleven.play_scenario("keepaway-3v2", episodes=300).reward.mean()
    assert run.result["score"] > 1.1 * hand_coded
    assert "Reward (95%)" in (run.path / "report.html").read_text()
    assert "takers" in (run.path / "replay.html").read_text()


@pytest.mark.parametrize("genes", ["table", "tactics"])
def test_football_genes_evolve_on_a_scenario(genes, tmp_path):
    defence = evoleven.load_team("swarm").replace(name="mine")
    scenario = evoleven.load_scenario("offense-2v1", opponent=defence)
    small = {"generations": 1, "offspring": 4, "games": 2, "test_games": 5, "report": False}
    run = evoleven.evolve(tmp_path / "run", scenario=scenario, genes=genes, workers=1, **small)
    [record] = run.result["records"]
    assert (record["opponent"], record["episodes"]) == ("<right>", 5)
    assert run.result["score"] == record["goal_difference"]
