"""Whole matches on the compiled engine."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoleven.agent.mind.table import FEATURES, Action
from evoleven.agent.rules.modes import Mode, is_restart
from evoleven.agent.team.formation_file import BUILTIN_FORMATIONS, load_formation
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import builtin_team
from evoleven.arena.embedded.match import EmbeddedMatch
from evoleven.arena.engine.state import KICK_FAILED, KICKED
from evoleven.arena.job import Fixture, MatchJob, Rules, fixtures
from evoleven.arena.play import play_job
from evoleven.arena.series import WinRecord

SCRIPTED = builtin_team("scripted")


def history(team, opponent, seed, half_time=300):
    """The Game after every step."""
    match = EmbeddedMatch(team, opponent, Fixture(seed, True), Rules(half_time=half_time))
    return np.frombuffer(
        b"".join(snapshot["game"].tobytes() for snapshot in match.snapshots()),
        match.state["game"].dtype,
    )


@cache
def scripted_game(formation):
    return history(replace(SCRIPTED, formation=load_formation(formation)), SCRIPTED, 3)


def spells(games):
    return [(Mode(mode), len(list(steps))) for mode, steps in groupby(games["mode"])]


@pytest.mark.parametrize(("opponent", "share"), [("random", 0.95), ("swarm", 0.85)])
def test_scripted_beats_the_simple_teams(opponent, share):
    results = play_job(MatchJob(SCRIPTED, builtin_team(opponent), fixtures(40, "strength")))
    assert WinRecord.of(results).win_rate >= share


def test_neither_side_of_the_pitch_is_better():
    results = play_job(MatchJob(SCRIPTED, SCRIPTED, tuple(Fixture(n, True) for n in range(60))))
    low, high = WinRecord.of(results).goal_difference_interval
    assert low < 0 < high


def test_a_seed_decides_the_match():
    first, again, other = play_job(
        MatchJob(SCRIPTED, SCRIPTED, tuple(Fixture(n, True) for n in (1, 1, 2)))
    )
    assert first == again
    assert first.team != other.team


@pytest.mark.parametrize("formation", BUILTIN_FORMATIONS)
def test_restarts_are_taken_in_time_and_legally(formation):
    games = scripted_game(formation)
    played = spells(games)
    assert Counter(mode for mode, _ in played)[Mode.KICK_IN] > 3
    assert max(steps for mode, steps in played if is_restart(mode)) < 90
    assert not {Mode.FREE_KICK_FAULT, Mode.CATCH_FAULT} & {mode for mode, _ in played}


def test_stamina_lasts_and_kicks_connect():
    players = scripted_game("4-4-2")["players"]
    assert players["recovery"].min() == 1
    assert players["stamina"][-1].min() > 2000
    kicks, misses = (np.count_nonzero(players["events"] & bit) for bit in (KICKED, KICK_FAILED))
    assert misses < 0.03 * kicks


def test_the_clock_stops_after_a_goal_and_ends_on_time():
    games = history(SCRIPTED, builtin_team("random"), 1, half_time=100)
    goals = games["left_goals"][-1]
    assert goals > 0
    assert [steps for mode, steps in spells(games) if mode == Mode.GOAL] == [51] * goals
    assert (games["time"][-1], games["mode"][-1]) == (2000, Mode.TIME_OVER)


def test_someone_goes_for_a_ball_that_a_nearer_rival_leaves_lying():
    statue = Team("statue", ((Action.LOOK_AROUND,) * 144,))
    for seed in range(8):
        games = history(SCRIPTED, statue, seed, half_time=100)
        lying = (games["mode"] == Mode.PLAY_ON) & (abs(games["ball"]["vel"]) < 0.01)
        lying &= abs(games["players"]["pos"] - games["ball"]["pos"][:, None]).min(axis=1) > 1.5
        assert max((len(list(run)) for still, run in groupby(lying) if still), default=0) < 60


def test_a_table_that_never_moves_still_kicks_off():
    statue = Team("statue", ((Action.LOOK_AROUND,) * 48,), features=FEATURES[:4])
    played = spells(history(statue, statue, 1, half_time=20))
    assert [mode for mode, _ in played][:3] == [Mode.BEFORE_KICK_OFF, Mode.KICK_OFF, Mode.PLAY_ON]
    assert played[1][1] < 40


def test_each_role_reads_its_own_table():
    tables = tuple((action,) * 144 for action in (Action.GO_BACK, Action.INTERCEPT, Action.SHOOT))
    match = EmbeddedMatch(Team("roles", tables), SCRIPTED, Fixture(1, True), Rules(half_time=5))
    chosen = np.max([snapshot["actions"][:11].copy() for snapshot in match.snapshots()], axis=0)
    assert chosen.tolist() == [-1, 0, 0, 0, 0, 2, 2, 2, 2, 4, 4]


@settings(max_examples=15)
@given(st.randoms(use_true_random=True), st.integers(0, 2**53 - 1))
def test_any_tables_give_a_sane_game(random, seed):
    left, right = (Team("any", (tuple(random.choices(range(9), k=144)),)) for _ in "lr")
    games = history(left, right, seed, half_time=30)
    places = games["players"]["pos"]
    assert abs(places.real).max() < 59 and abs(places.imag).max() < 40.5
    assert abs(games["ball"]["vel"]).max() < 3
    assert games["time"][-1] in (600, 601)
