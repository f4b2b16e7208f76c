import json
import multiprocessing
import subprocess
import sys
import tracemalloc

import pytest

import evoleven
from evoleven.arena.job import Fixture, MatchResult, Rules, SideStats, VoidMatch
from evoleven.arena.series import Series
from evoleven.ga.football.tournament import round_robin


def test_totals_do_not_depend_on_the_workers(cli):
    arguments = ("match", "scripted", "swarm", "--games", 6, "--half-time", 60, "--json")
    alone, shared = (json.loads(cli(*arguments, "--workers", n).stdout) for n in (1, 2))
    assert alone == shared
    assert alone["games"] == alone["wins"] + alone["draws"] + alone["losses"] == 6
    assert alone["goals_for"] == sum(game["team"]["goals"] for game in alone["results"]) > 0
    assert [game["side"] for game in alone["results"]] == ["left", "right"] * 3


def test_playing_again_keeps_the_earlier_log(tmp_path):
    first, second = (
        evoleven.match("scripted", "swarm", half_time=3, log=tmp_path / "logs").results[0]
        for _ in range(2)
    )
    assert first.log != second.log
    assert first.log.read_bytes() == second.log.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("scriptd", "swarm"), "scripted"),
        (("scripted", "exec:./start.sh"), "{port}"),
        (("~no-such-user/team.json", "swarm"), "team.json"),
        (("scripted", "swarm", "--module", "missing.py"), "missing.py"),
        (("scripted", "swarm", "--log", __file__), "cannot make the folder"),
        (("scripted", "swarm", "--games", 0), "1 to 100000 games"),
        (("scripted", "swarm", "--half-time", -3), "a half lasts"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    [line] = cli("match", *arguments, status=1).stderr.splitlines()
    assert cause in line


def test_a_name_that_the_terminal_cannot_show_is_escaped(cli, tmp_path, monkeypatch):
    evoleven.save_team(evoleven.load_team("swarm"), tmp_path / "Zé.json")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert cli("match", "Zé.json", "swarm", "--half-time", 1).stdout.startswith(r"Z\xe9.json")


def result(ours, theirs):
    sides = (SideStats(goals, 0, 0, 0) for goals in (ours, theirs))
    return MatchResult(Fixture(0, True), *sides, None)


def test_void_games_are_reported_and_never_scored():
    void = VoidMatch(Fixture(0, True), "a player left")
    series = Series.of_outcomes([result(3, 0), void, result(1, 1), result(0, 1), result(2, 0)])
    record = series.record
    assert (record.games, record.wins, record.draws, record.losses) == (4, 2, 1, 1)
    assert record.win_rate_interval == pytest.approx((0.068, 0.932), abs=1e-3)
    assert record.goal_difference_interval == pytest.approx((-2.216, 4.216), abs=1e-3)
    assert "a player left" in str(series)
    with pytest.raises(evoleven.EvolevenError, match="a player left"):
        Series.of_outcomes([void])


def test_two_games_that_end_alike_leave_room_for_doubt():
    low, high = Series.of_outcomes([result(2, 0), result(3, 1)]).record.goal_difference_interval
    assert low < 0 < 2 < high


def test_a_script_and_its_neighbours_may_have_our_folders_names(tmp_path):
    (tmp_path / "agent.py").write_text("NAME = 'swarm'")
    script = "import agent, evoleven; print(evoleven.load_team(agent.NAME).name, evoleven.evolve)"
    (tmp_path / "ga.py").write_text(script)
    said = subprocess.check_output([sys.executable, tmp_path / "ga.py"], text=True)
    assert said.startswith("swarm <function evolve")


def test_help_imports_nothing_heavy():
    script = "import sys, evoleven.cli; evoleven.cli.build_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "numba", "pydantic", "matplotlib", "scipy"} & set(loaded)


def peak_bytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_memory_follows_what_a_match_or_tournament_needs():
    series = evoleven.match("swarm", "random", games=3, half_time=1, workers=1)
    assert sum(each.visits.nbytes for each in series.results) == 0
    teams = [evoleven.load_team("swarm")] * 4
    assert peak_bytes(lambda: round_robin(teams, 100_000, 1, Rules())) < 100_000


def match_in_this_process(seed):
    return evoleven.match("swarm", "random", games=2, half_time=1, seed=seed).record.games


def test_match_works_inside_a_pool_of_the_users_own():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(match_in_this_process, [1]) == [2]


def test_a_ctrl_c_that_falls_in_a_callback_from_c_still_stops_the_command():
    script = """
import ctypes, signal, sys, time, evoleven.cli
def match(**options):
    ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))()
    for _ in range(1000):
        time.sleep(0.01)
evoleven.match, sys.argv[1:] = match, ["match", "swarm", "swarm"]
evoleven.cli.main()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_the_command_takes_server_parameters(cli, tmp_path):
    options = "--parameter", "ball_decay=0.9", "--parameter", "server::use_offside=off"
    cli("match", "swarm", "swarm", "--half-time", 1, "--log", ".", *options)
    header = next(tmp_path.glob("*.rcg")).read_text()
    assert "(ball_decay 0.9)" in header and "(use_offside 0)" in header
