import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evoleven
from evoleven.agent.beliefs.world import PASS, SHOT
from evoleven.agent.rules.modes import Mode
from evoleven.arena.engine.squad import join, set_up
from evoleven.arena.engine.state import GameState
from evoleven.arena.job import MatchJob, Rules, fixtures
from evoleven.arena.logs.game_log import NO_CHOICE, State
from evoleven.arena.logs.numerals import filled
from evoleven.arena.logs.reader import read_log
from evoleven.arena.logs.thoughts import BELIEFS_MESSAGE, WEIGHING_MESSAGE
from evoleven.arena.logs.writer import LogWriter
from evoleven.arena.play import play_job
from evoleven.base.records import new

TEAM = replace(evoleven.load_team("scripted"), name='Atlético ("B") <b>')
HALF_TIME = 30


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    rules, folder = Rules(half_time=HALF_TIME), tmp_path_factory.mktemp("logs")
    return play_job(MatchJob(TEAM, evoleven.load_team("swarm"), fixtures(4, 0), rules, folder))


def test_a_log_gives_the_statistics_that_its_match_reported(results):
    for result in results:
        stats = evoleven.stats(result.log)
        ours, theirs = (stats.left, stats.right)[:: 1 if result.fixture.left else -1]
        assert (ours.name, theirs.name) == (TEAM.name, "swarm")
        # As on rcssserver, the clock gains one after a stoppage, even at the very end.
        last_modes = read_log(result.log).mode[-3:]
        added = any(mode.startswith(("goal_l", "goal_r", "foul", "offside")) for mode in last_modes)
        assert (stats.complete, stats.absence, stats.cycles) == (True, None, 20 * HALF_TIME + added)
        assert ours.side_stats == pytest.approx(result.team, abs=1e-4)
        assert theirs.side_stats == pytest.approx(result.opponent, abs=1e-4)


def test_logged_choices_are_the_ones_that_the_match_counted(results):
    log = read_log(results[0].log)
    chosen = log.cell[:, :11] != NO_CHOICE
    cells, actions = log.cell[:, :11][chosen], log.action[:, :11][chosen]
    assert np.array_equal(np.bincount(cells, minlength=TEAM.cells), results[0].visits.sum(0))
    assert np.array_equal(actions, np.array(TEAM.tables[0])[cells])
    assert (log.legends[0].features, log.legends[0].actions) == (TEAM.features, TEAM.actions)


@given(st.integers(-(10**9), 10**9), st.integers(0, 2**31), st.integers(-(10**10), 10**10))
def test_numbers_are_written_as_python_writes_them(fine, bits, coarse):
    template = "(%g %g) %#x %d,%g"
    # A last digit of 3 is no tie.
    rows = [(n / 1e5 + 3e-6, round(n / 1e7, 2), bits, coarse, 0.0) for n in (fine, fine // 10**4)]
    expected = [template % (round(first, 4), *rest) for first, *rest in rows]
    for ours, theirs in zip(filled(template, rows), expected, strict=True):
        assert ours.decode() == theirs.replace("-0 ", "0 ").replace("-0)", "0)")


def test_numbers_of_any_size_fit_their_line():
    assert filled("%g %g %g", [[-1e300, np.nan, 1e-300]]) == [b"-100000000000000 0 0"]


def metres(records):
    return (records["x"] + 1j * records["y"]) / 10


def test_logged_thoughts_agree_with_what_then_happened_on_both_sides(tmp_path):
    [game] = evoleven.match("expert", "expert", half_time=120, log=tmp_path, workers=1).results
    log = read_log(game.log)
    frames, beliefs = log.thoughts[BELIEFS_MESSAGE]
    errors = abs(metres(beliefs["ball"]) - log.ball[frames, None])
    assert np.median(errors[beliefs["ball"]["age"] == 0]) < 1 < errors.max()

    for side in 0, 1:
        frames, weighed = log.thoughts[WEIGHING_MESSAGE]
        frames, weighed = (each[weighed["player"] // 11 == side] for each in (frames, weighed))
        errors = abs(metres(weighed["players"]) - log.place[frames])
        assert np.median(errors[weighed["players"]["age"] == 0]) < 0.7

        passed = (weighed["played"] == PASS) & (weighed["touches"] == 1)
        frames, passes = frames[passed], weighed["options"][passed, PASS]
        aims = (metres(passes) - log.ball[frames]) / log.ball_velocity[frames + 1]
        assert len(passes) > 10 and np.median(abs(np.angle(aims, deg=True))) < 5
        assert set(passes["receiver"] // 11) <= {side, -1}
        assert np.median(abs(log.place[frames, passes["receiver"]] - metres(passes))) < 7
        shots = weighed["options"][:, SHOT]
        assert set(shots["x"][shots["chance"] >= 0]) <= {(525, -525)[side]}


def test_a_damaged_thought_is_an_error_that_names_its_line(results, tmp_path):
    text = results[0].log.read_text().replace(f"{BELIEFS_MESSAGE} ", f"{BELIEFS_MESSAGE} AAAA", 1)
    (tmp_path / "game.rcg").write_text(text)
    with pytest.raises(evoleven.EvolevenError, match=r"line \d+: damaged"):
        read_log(tmp_path / "game.rcg")


@pytest.mark.skipif(not shutil.which("rcgvalidator"), reason="librcsc's tools are not on PATH")
def test_librcsc_reads_our_logs(results, tmp_path):
    def run(*command):
        done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)
        assert "error" not in done.stderr.lower(), done.stderr

    ours = results[0].log
    run("rcgvalidator", ours)
    run("rcgverconv", "--version", "4", "--output", "theirs.rcg", ours)
    original, copy = read_log(ours), read_log(tmp_path / "theirs.rcg")
    assert copy.score == original.score
    assert np.array_equal(copy.state, original.state)
    assert np.allclose(copy.place, original.place, atol=1e-3)


def test_cards_and_absence_are_logged_and_the_waits_are_not(tmp_path):
    game = new(GameState, random_state=1)
    with np.errstate(over="ignore"):
        set_up(game)
    join(game, 0, True)
    game.players[0].cards, game.players[12].cards = 1, 2
    with LogWriter(tmp_path / "game.rcg.gz", ("A", ""), []) as writer:
        for mode in (Mode.BEFORE_KICK_OFF, Mode.PLAY_ON, Mode.TIME_OVER, Mode.TIME_OVER):
            game.mode = mode
            writer.record_steps(np.asarray(game)[None], [()])
    log = read_log(tmp_path / "game.rcg.gz")
    assert (log.names, list(log.mode)) == (("A", ""), ["play_on", "time_over"])
    booked_goalie = State.STAND | State.GOALIE | State.YELLOW_CARD
    assert log.state[0, [0, 1, 12]].tolist() == [booked_goalie, 0, State.RED_CARD]


def test_an_existing_file_is_kept(tmp_path):
    (tmp_path / "game.rcg").write_text("mine")
    with pytest.raises(evoleven.EvolevenError, match="File exists"):
        LogWriter(tmp_path / "game.rcg", ("A", "B"), [])
    assert (tmp_path / "game.rcg").read_text() == "mine"
