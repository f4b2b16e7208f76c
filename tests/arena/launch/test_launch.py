import asyncio
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from pathlib import Path

import psutil
import pytest

import evoleven
from evoleven.arena.job import Fixture, MatchJob, MatchResult, OutsideTeam, Rules, VoidMatch
from evoleven.arena.launch import keeper, match, pace, play_on_server, servers, supervisor
from evoleven.arena.launch.venue import Ended, _confining_command, open_venue
from evoleven.base.errors import EvolevenError

IDLE = shlex.join([sys.executable, str(Path(__file__).parents[3] / "benchmarks/idle_team.py")])
AS_ON_A_MAC = """
import platform, psutil, runpy, sys
sys.platform, platform.machine = "darwin", lambda: "arm64"
sys.argv = [word for word in sys.argv[1:] if word not in ("-I", "-P", "-S")]
runpy.run_path(sys.argv[0], run_name="__main__")
"""
REAL = pytest.param("rcssserver", marks=pytest.mark.rcssserver)


def idle(options="", before=""):
    return OutsideTeam(f"{before}{IDLE} {{host}} {{port}} {options}")


def play(team, opponent, server="embedded", left=True, half_time=2, logs=None):
    fixture = Fixture(7, left)
    job = MatchJob(team, opponent, (fixture,), Rules(server, half_time), logs)
    return play_on_server(job, fixture)


def wait_for(find):
    for _ in range(1200):
        with suppress(psutil.Error):
            if found := find():
                return found
        time.sleep(0.1)
    raise AssertionError("it never happened")


@pytest.fixture(autouse=True)
def leftovers(tmp_path, monkeypatch):
    """Every test must leave no process and no folder. Processes are known by their TMPDIR."""
    folder = tmp_path / "temporary files"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", str(folder))

    def running():
        everyone = psutil.process_iter(["environ", "cmdline"])
        ours = [p for p in everyone if (p.info["environ"] or {}).get("TMPDIR") == str(folder)]
        return [process for process in ours if process.pid != os.getpid()]

    yield running
    assert not running()
    assert not list(folder.iterdir())


@pytest.mark.parametrize("server", ["embedded", REAL])
def test_our_teams_play_over_udp(server, tmp_path):
    team = evoleven.load_team("scripted")
    result = play(team, team, server, half_time=15, logs=tmp_path / "logs")
    stats = evoleven.stats(result.log)
    assert (stats.left.name, stats.right.name, stats.cycles) == ("scripted", "scripted-r", 300)
    assert (result.team, result.opponent) == (stats.left.side_stats, stats.right.side_stats)
    assert stats.left.passes + stats.right.passes > 0
    assert result.visits.sum() > 0
    assert result.server_errors == 0


def test_the_job_s_team_takes_the_side_of_its_fixture(tmp_path):
    stray = "setsid sleep 600 & " if sys.platform == "linux" else ""
    result = play(evoleven.load_team("swarm"), idle("&", stray), left=False, logs=tmp_path)
    stats = evoleven.stats(result.log)
    assert (stats.left.name, stats.right.name) == ("Idle", "swarm")
    assert not result.real_time
    assert result.team.ball_distance < result.opponent.ball_distance


@pytest.mark.parametrize("server", ["embedded", REAL])
@pytest.mark.parametrize(
    ("opponent", "reason"),
    [
        (OutsideTeam("no-such-team"), "status 127; it last printed: "),
        (idle("--fault vanish"), "right player 7 was missing at cycle"),
        (idle("--fault mute"), "player 7 of Idle (the right team) stopped answering at cycle 5"),
    ],
)
def test_a_faulty_team_voids_the_match(server, opponent, reason, monkeypatch):
    monkeypatch.setattr(supervisor, "_MISSES_OF_A_HANG", 2)
    outcome = play(idle("--name Sound"), opponent, server)
    assert isinstance(outcome, VoidMatch)
    assert reason in outcome.reason


@pytest.mark.parametrize("server", ["embedded", REAL])
def test_a_game_is_watched_while_it_runs(server, monkeypatch):
    monkeypatch.setattr(
        "evoleven.arena.launch.match.read_log", lambda _: pytest.fail("played to the end")
    )
    outcome = play(idle("--name Sound"), idle("--fault bye"), server, half_time=3000)
    assert "right player 7 was missing" in outcome.reason


def test_a_short_team_is_not_waited_for_for_ever(monkeypatch):
    monkeypatch.setattr(supervisor, "JOIN_LIMIT", 5.0)
    assert "only 10 of the left team's 11" in play(idle("--players 10"), idle("--name B")).reason


def test_teams_of_one_name_are_told_so():
    with pytest.raises(EvolevenError, match="need different names"):
        play(idle(), idle())


def in_play(leftovers):
    """The keeper and the server, once the game is on."""
    for process in leftovers():
        if "server::auto_mode=true" in process.info["cmdline"]:
            log = Path(process.cwd()) / "game.rcg"
            if log.exists() and log.stat().st_size > 100_000:
                return {"server": process, "keeper": process.parent()}
    return None


@pytest.mark.parametrize(
    ("server", "victim", "how", "reason"),
    [
        ("embedded", "server", signal.SIGKILL, "ended by signal 9"),
        ("embedded", "keeper", signal.SIGKILL, "programs was ended"),
        pytest.param(
            "rcssserver", "server", signal.SIGTERM, "before time_over", marks=pytest.mark.rcssserver
        ),
    ],
)
def test_the_end_of_the_server_voids_the_match(server, victim, how, reason, leftovers):
    threading.Thread(
        target=lambda: wait_for(lambda: in_play(leftovers))[victim].send_signal(how)
    ).start()
    assert reason in play(idle("--name A"), idle(), server, half_time=3000).reason
    wait_for(lambda: not leftovers())


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_our_own_process(how, leftovers):
    script = f"""
from evoleven.arena.job import *
from evoleven.arena.launch import play_on_server
job = MatchJob({idle("--name A")!r}, {idle("&")!r}, (), Rules(half_time=3000))
play_on_server(job, Fixture(1, True))
"""
    with subprocess.Popen([sys.executable, "-c", script], process_group=0) as process:
        wait_for(lambda: in_play(leftovers))
        os.killpg(process.pid, how)
    wait_for(lambda: not leftovers())


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_a_command_with_workers(how, leftovers, evoleven_command):
    teams = [f"exec:{team.command}" for team in (idle("--name A"), idle("&"))]
    options = ["--games=2", "--workers=2", "--half-time=3000"]
    command = [*evoleven_command, "match", *teams, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: in_play(leftovers))
        process.send_signal(how)
        assert "Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode != 0
    wait_for(lambda: not leftovers())


def test_a_void_game_is_played_again(tmp_path):
    mark = shlex.quote(str(tmp_path / "tried"))
    fails_once = idle(before=f"mkdir {mark} && exit 3; ")
    series = evoleven.match("swarm", f"exec:{fails_once.command}", half_time=1)
    assert (tmp_path / "tried").exists()
    assert (series.record.games, series.void) == (1, [])


@pytest.mark.parametrize("server", ["embedded", REAL])
@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--name much-too-long-for-a-name", "illegal_teamname_or_too_long_teamname"),
        ("--version 20 --quiet", "no_more_player_or_goalie_or_illegal_client_version"),
    ],
)
def test_a_refused_team_gets_the_server_s_reason_and_no_second_try(
    server, options, reason, tmp_path
):
    refused = idle(options, f"echo try >> {shlex.quote(str(tmp_path))}/tries; ")
    with pytest.raises(EvolevenError, match=f"the server refused the left team: {reason}"):
        evoleven.match(f"exec:{refused.command}", "swarm", server=server, games=9, workers=1)
    assert (tmp_path / "tries").read_text() == "try\n"


def test_a_refusal_by_mishap_costs_no_games(tmp_path):
    tries = shlex.quote(str(tmp_path / "tries"))
    once = f"echo >> {tries}; [ $(wc -l < {tries}) = 2 ] && echo '(error no_more_team)' && exit; "
    series = evoleven.match(
        "swarm", f"exec:{idle(before=once).command}", games=2, half_time=1, workers=1
    )
    assert (tmp_path / "tries").read_text() == "\n" * 3
    assert (series.record.games, series.void) == (2, [])


def test_a_refused_opponent_stops_evolution(tmp_path):
    opponent = f"exec:{idle('--version 5').command}"
    with pytest.raises(
        EvolevenError, match=r"^the server refused .* unsupported_client.*--version 5"
    ):
        evoleven.evolve(opponents=[opponent], out=tmp_path / "run", workers=2)


@pytest.mark.parametrize("server", ["embedded", REAL])
def test_a_team_that_never_says_done_is_played_in_real_time(server, monkeypatch, capsys):
    monkeypatch.setitem(servers.REAL_TIME, "kick_off_wait", 5)
    monkeypatch.setattr(pace, "_SLOW_CYCLES_IN_A_ROW", 2)
    match._announce_real_time.cache_clear()
    result = play(evoleven.load_team("swarm"), idle("--version 9 --no-done"), server, half_time=1)
    assert result.real_time and result.team.ball_distance < result.opponent.ball_distance
    assert "played in real time: at least 0:02 minutes each" in capsys.readouterr().err


@pytest.mark.rcssserver
def test_matches_start_at_once_and_out_of_reach(tmp_path):
    if sys.platform != "linux" or not keeper._private_network_is_allowed():
        pytest.skip("this system has no private networks")
    note = f"readlink /proc/self/ns/net >> {tmp_path}/networks; "
    with ThreadPoolExecutor() as pool:
        games = [pool.submit(play, idle("--name A", note), idle(), "rcssserver") for _ in range(3)]
    assert all(isinstance(game.result(), MatchResult) for game in games)
    networks = (tmp_path / "networks").read_text().split()
    assert len(set(networks) - {str(Path("/proc/self/ns/net").readlink())}) == 3


def needs_user_namespaces():
    if not shutil.which("ip") or subprocess.run("unshare -Urn true", shell=True).returncode:
        pytest.skip("this system has no private networks")


@pytest.mark.rcssserver
def test_without_namespaces_the_server_still_answers_no_other_host():
    needs_user_namespaces()
    subprocess.run([sys.executable, "-m", "benchmarks.closed_ports"], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="seccomp is Linux's")
def test_a_confined_program_gets_only_loopback_sockets_and_keeps_its_status():
    program = "import socket as s; print(s.socket().getsockopt(1, s.SO_BINDTODEVICE, 16));exit(7)"
    command = [*_confining_command(), sys.executable, "-c", program]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("b'lo\\x00'\n", 7)


def test_a_server_that_cannot_be_confined_is_not_started(tmp_path, monkeypatch):
    """Every Python that the match starts believes that it is on a Mac."""
    mac = tmp_path / "python"
    mac.write_text(f"#!{sys.executable}\n{AS_ON_A_MAC}")
    (tmp_path / "rcssserver").write_text(f"#!/bin/sh\ntouch {tmp_path}/started")
    for program in mac, tmp_path / "rcssserver":
        program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(mac))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    _confining_command.cache_clear()
    with pytest.raises(EvolevenError, match="EVOLEVEN_NETWORK=shared"):
        play(idle(), idle(), "rcssserver")
    assert not (tmp_path / "started").exists()
    monkeypatch.setenv("EVOLEVEN_NETWORK", "shared")
    play(idle(), idle(), "rcssserver")
    assert (tmp_path / "started").exists()


@pytest.mark.rcssserver
def test_the_coach_gets_its_types_from_a_server_that_is_slow_or_set_up_otherwise():
    needs_user_namespaces()
    script = (
        "from benchmarks.joining import trial\n"
        "assert not trial('127.0.1.1', ('coach', 2.5), options=['player::player_types=14'])"
    )
    own_network = ["unshare", "-Urn", "sh", "-c", 'ip link set lo up; exec "$@"', "-"]
    subprocess.run([*own_network, sys.executable, "-c", script], check=True)


def test_an_expert_has_no_server_errors_on_our_own_server():
    assert play(evoleven.load_team("expert"), idle()).server_errors == 0


def test_the_folder_outlasts_programs_that_end_after_the_game():
    async def hear_the_server_exit(venue):
        venue.start_server(["true"], {})
        async with aclosing(venue.events()) as events:
            async for event in events:
                if isinstance(event, Ended):
                    return

    with open_venue(private_network=False) as venue:
        asyncio.run(hear_the_server_exit(venue))
        for name in ("left", "right"):
            venue.start_team(name, "echo bye")
        wait_for(lambda: venue.last_words("right") or not venue.is_kept())
        assert venue.last_words("right") == "bye"


def test_a_busy_port_voids_the_match(monkeypatch):
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        monkeypatch.setattr(
            "evoleven.arena.launch.venue.free_ports", lambda: taken.getsockname()[1]
        )
        assert "Address already in use" in play(idle("--name A"), idle()).reason


def test_a_missing_rcssserver_says_where_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EvolevenError, match=r"github\.com/rcsoccersim/rcssserver"):
        play(idle(), idle(), "rcssserver")
