import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils import env_checker
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import parallel_api_test, parallel_seed_test

import evoleven
from evoleven import EvolevenError
from evoleven.arena.scenarios.builtin import BUILTIN_SCENARIOS

KINDS = [
    ("keepaway-3v2", {}),
    ("offense-1v1", {"actions": "commands"}),
    ("offense-2v1", {"observations": "truth"}),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", BUILTIN_SCENARIOS)
def test_pettingzoo_accepts_every_scenario(name):
    parallel_api_test(evoleven.env(name), num_cycles=40)
    parallel_seed_test(lambda: evoleven.env(name), num_cycles=10)


@pytest.mark.parametrize(("name", "options"), KINDS)
def test_gymnasium_accepts_both_its_kinds(name, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        env_checker.check_env(evoleven.gym_env(name, **options), skip_render_check=True)
    games = evoleven.vector_env(name, num_envs=3, **options)
    env_checker.check_reset_return_type(games)
    env_checker.check_reset_seed_determinism(games)
    env_checker.check_reset_options(games)


@pytest.mark.parametrize(("name", "options"), KINDS)
def test_the_vector_plays_as_gymnasiums_own_would(name, options):
    options = {"ends": {"cycles": 40}, **options}
    ours = evoleven.vector_env(name, num_envs=3, **options)
    theirs = gymnasium.vector.SyncVectorEnv([lambda: evoleven.gym_env(name, **options)] * 3)
    assert ours.action_space == theirs.action_space
    assert ours.observation_space == theirs.observation_space
    np.testing.assert_equal(ours.reset(seed=5), theirs.reset(seed=5))
    ours.action_space.seed(1)
    endings = 0
    for _ in range(130):
        actions = ours.action_space.sample()
        np.testing.assert_equal(step := ours.step(actions), theirs.step(actions))
        assert step[0] in ours.observation_space
        endings += (step[2] | step[3]).sum()
    assert endings >= 6


def test_keepaways_rewards_add_up_to_the_seconds_held():
    games = RecordEpisodeStatistics(evoleven.vector_env("keepaway-3v2", num_envs=8))
    games.reset(seed=1)
    games.action_space.seed(1)
    returns, cycles = [], []
    for _ in range(60):
        *_, decided, _, infos = games.step(games.action_space.sample())
        if decided.any():
            returns += infos["episode"]["r"][decided].tolist()
            cycles += infos["cycles"][decided].tolist()
    assert len(returns) > 10
    assert returns == pytest.approx(np.divide(cycles, 10))


def test_the_thirteen_variables_are_the_benchmarks():
    def players(*places):
        return [{"number": n, "x": x, "y": y} for n, (x, y) in enumerate(places, 2)]

    env = evoleven.gym_env(
        "keepaway-3v2",
        observations="truth",
        ball={"x": -5.5, "y": 0},
        left={"players": players((-6, 0), (6, 0), (-6, 8)), "shuffled": False},
        right={"players": players((0, 8), (-3, -4))},
    )
    assert dict(zip(env.observation_names(), env.reset(seed=1)[0], strict=True)) == pytest.approx(
        {
            "K1_to_centre": 6,
            "K1_to_K2": 8,
            "K1_to_K3": 12,
            "K1_to_T1": 5,
            "K1_to_T2": 10,
            "K2_to_centre": 10,
            "K3_to_centre": 6,
            "T1_to_centre": 5,
            "T2_to_centre": 8,
            "K2_room": 6,
            "K3_room": 97**0.5,
            "K2_angle": 36.87,
            "K3_angle": 53.13,
        },
        abs=0.01,
    )
    assert env.action_names() == ("hold", "pass_K2", "pass_K3")


def test_the_built_in_keepers_play_as_the_same_policies_from_outside():
    def hand_coded(seen, mask):
        scores = [90, 4 * seen[9] + seen[11], 4 * seen[10] + seen[12]]
        return 0 if seen[3] > 5 else np.argmax(scores)

    for team, policy in ("always-hold", lambda seen, mask: 0), ("hand-coded", hand_coded):
        inside = evoleven.play_scenario("keepaway-3v2", team=team, episodes=30)
        outside = evoleven.play_scenario("keepaway-3v2", policy, episodes=30)
        assert inside.cycles.tolist() == outside.cycles.tolist()
    dice = np.random.default_rng(1)
    inside = evoleven.play_scenario("keepaway-3v2", team="random-keepers", episodes=600)
    outside = evoleven.play_scenario("keepaway-3v2", lambda *_: dice.integers(3), episodes=600)
    assert inside.cycles.mean() == pytest.approx(outside.cycles.mean(), rel=0.12)


def test_skills_score_and_masks_say_which_can():
    shoot, intercept = 3, 1

    def striker(seen, mask):
        assert not (mask[shoot] and mask[intercept])
        return shoot if mask[shoot] else mask[intercept]

    played = evoleven.play_scenario("offense-1v0", striker, episodes=20)
    assert set(played.ending) == {"goal"} and set(played.reward) == {1}
    idle = evoleven.play_scenario("offense-1v0", lambda *_: 7, episodes=3)
    assert set(idle.ending) == {"untouched"} and idle.cycles.min() == 100


def test_commands_are_the_servers_own():
    env = evoleven.env(
        {"left": {"players": [{"number": 9, "x": 10, "body": 90}]}, "ball": {"x": 10, "y": 1.5}},
        actions="commands",
        parameters={"player_rand": 0, "ball_rand": 0, "kick_rand": 0},
    )

    def command(**numbers):
        env.step({"left_9": [numbers.get(name, 0) for name in env.action_names()]})
        return env.state()

    env.reset(seed=1)
    assert command(dash=1, dash_power=1)[1, :2] == pytest.approx([10, 0.6])
    ball = command(kick=1, kick_power=0, kick_angle=-0.5)[0]
    assert ball[2] > 0.9 and ball[3] == pytest.approx(0, abs=1e-6)
    assert command(turn=1, turn_angle=-0.25)[1, 4] == pytest.approx(90 - 45 / (1 + 5 * 0.096))


def test_a_player_believes_only_what_they_have_sensed():
    behind = {"left": {"players": [{"number": 9, "x": 10, "body": 0}]}, "ball": {"x": [-30, -10]}}
    for observations, unseen in ("beliefs", 1), ("truth", 0):
        env = evoleven.gym_env(behind, observations=observations)
        seen = dict(zip(env.observation_names(), env.reset(seed=1)[0], strict=True))
        assert seen["ball_unseen"] == unseen
        assert seen["x"] == pytest.approx(10 / 52.5, abs=0.01)


def test_either_side_can_learn_and_the_rewards_are_opposite():
    env = evoleven.env("offense-2v1", learners=["left_11", "right"], reward={"ball_to_goal": 1})
    assert env.possible_agents == ["left_11", "right_1"]
    env.reset(seed=2)
    totals = np.zeros(2)
    while env.agents:
        totals += list(env.step({"left_11": 0, "right_1": 0})[1].values())
    assert totals[0] == -totals[1] != 0


@pytest.mark.parametrize("make", [evoleven.gym_env, lambda it: evoleven.vector_env(it, 2)])
def test_a_state_goes_on_alike_when_restored_copied_or_pickled(make):
    env = make("offense-2v2")
    env.reset(seed=3)
    env.action_space.seed(1)
    actions = [env.action_space.sample() for _ in range(20)]
    for action in actions[:5]:
        env.step(action)
    state, twins = env.get_state(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = [env.step(action) for action in actions]
    env.set_state(state)
    for twin in env, *twins:
        np.testing.assert_equal([twin.step(action) for action in actions], expected)
    with pytest.raises(EvolevenError, match="same scenario"):
        make("offense-2v1").set_state(state)


def test_an_episode_renders_and_replays(tmp_path):
    env = evoleven.env("keepaway-3v2", render_mode="rgb_array")
    env.reset(seed=1)
    first = env.render()
    while env.agents:
        *_, infos = env.step(dict.fromkeys(env.agents, 1))
    assert first.shape == (640, 640, 3) and (env.render() != first).any()
    log = evoleven.read_log(env.save_replay(tmp_path / "episode.rcg"))
    assert len(log.ball) == infos["left_2"]["cycles"] + 1
    assert log.ball[-1] == pytest.approx(env.state()[0, :2], abs=1e-3)
    assert "hand-coded" in env.save_replay(tmp_path / "episode.html").read_text()


@pytest.mark.parametrize(
    ("kind", "actions", "cause"),
    [
        ("skills", [0], r"shape \(1,\), and need \(2,\)"),
        ("skills", [0, 8], r"action\[1\] is 8; it must be a whole number from 0 to 7"),
        ("skills", [-1, 0], r"action\[0\] is -1"),
        ("skills", [0, 0.5], "is 0.5"),
        ("skills", [np.nan, 0], "is nan"),
        ("skills", ["shoot", "shoot"], "numbers"),
        ("skills", [[0], 0], "not an array"),
        ("commands", np.zeros((2, 10)), r"need \(2, 11\)"),
        ("commands", np.full((2, 11), np.nan), r"action\[0\]\[0\] is nan"),
    ],
)
def test_a_bad_action_is_named_and_changes_nothing(kind, actions, cause):
    env = evoleven.vector_env("offense-1v0", num_envs=2, actions=kind)
    env.reset(seed=1)
    before = env.get_state()
    with pytest.raises(EvolevenError, match=cause):
        env.step(actions)
    assert env.get_state() == before


def test_misuse_is_named():
    env = evoleven.env("offense-2v0")
    with pytest.raises(EvolevenError, match=r"call reset\(\)"):
        env.step({})
    env.reset()
    with pytest.raises(EvolevenError, match="keys left_10, left_11"):
        env.step({"left_10": 0})
    with pytest.raises(EvolevenError, match="left_11: action is 99"):
        env.step({"left_10": 0, "left_11": 99})
    with pytest.raises(EvolevenError, match="num_envs"):
        evoleven.vector_env("corner", num_envs=0)
    with pytest.raises(EvolevenError, match="no learners"):
        evoleven.env("corner", learners=[])
