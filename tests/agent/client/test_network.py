"""Whole teams over real sockets, against `evoleven serve`."""

import asyncio
import json
import os
import random
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import evoleven
from benchmarks.unreliable_network import HOST, dropping, unreliable_port
from evoleven import EvolevenError
from evoleven.agent.client import minds, play_team, player, prepare, run
from evoleven.agent.extend.extension import load_extension
from evoleven.agent.team import runtime
from evoleven.arena.launch.venue import free_ports
from evoleven.commands import team as team_command

EXAMPLES = Path(__file__).parents[3] / "examples"
SCRIPTED = evoleven.load_team("scripted")
GAME = {"synch_mode": "true", "auto_mode": "true", "connect_wait": 10**6, "kick_off_wait": 3}
ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="standalone teams are for Linux")


@pytest.fixture(autouse=True)
def compiled():
    prepare(SCRIPTED)


@pytest.fixture
def start(tmp_path):
    """Starts a program that is ended with the test."""
    with ExitStack() as stack:

        def start(*command):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = subprocess.Popen(list(map(str, command)), cwd=tmp_path, **pipes)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def port():
    return free_ports()


@pytest.fixture
def serve(start, evoleven_command, port):
    def serve(**options):
        options = GAME | {"port": port, "game_logging": "false", "half_time": 5} | options
        settings = (f"server::{name}={value}" for name, value in options.items())
        return start(*evoleven_command, "serve", *settings)

    return serve


def join(port, name, team=SCRIPTED, **options):
    """The server is still starting, or even compiling, when the first `init` is sent."""
    return play_team(team, HOST, port, name=name, patience=300, **options)


def play_through(port, up, down):
    async def game():
        async with unreliable_port(port, up, down) as bad_port:
            return await asyncio.gather(join(bad_port, "Tried"), join(port, "Spared"))

    return run(game())


def test_a_clean_game_with_a_stranger_shouting(serve, port):
    serve()
    sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(11)]
    for each in sockets:
        each.bind((HOST, 0))

    def shout():
        with socket.socket(type=socket.SOCK_DGRAM) as stranger:
            for each in sockets:
                stranger.sendto(b"(hear 0 referee time_over)\0", each.getsockname())

    async def game():
        first = join(port, None, replace(SCRIPTED, name="Zé <b>"), sockets=sockets, on_ready=shout)
        return await asyncio.gather(first, join(port, "Other"))

    one, other = run(game())
    assert (one.name, one.side, one.bad_messages) == ("Ze_b", -other.side, 11)
    assert all(each.fileno() == -1 for each in sockets)
    for report in (one, other):
        assert report.finished and report.time == 100 and report.visits.sum() > 100
        assert (report.missed_cycles, report.errors, report.lost_players) == (0, {}, ())
        assert report.sent["dash"] == report.executed["dash"] > 100


def test_repeated_and_broken_datagrams_cost_no_cycle(serve, port):
    serve()
    chance, broken = random.Random(1), []

    def mischief(datagram):
        if datagram.startswith((b"(think", b"(init")) or chance.random() > 0.2:
            return [datagram]
        broken.append(datagram)
        return [datagram, datagram[:-9], datagram]

    report, _ = play_through(port, lambda datagram: [datagram], mischief)
    assert report.finished and (report.missed_cycles, report.errors) == (0, {})
    assert len(broken) / 2 < report.bad_messages <= len(broken)


def test_all_eleven_finish_in_real_time_with_a_tenth_of_the_datagrams_lost(serve, port):
    serve(synch_mode="false", half_time=2)
    welcomes, lose = [], dropping(0.1, 2)

    def also_lose_welcomes(datagram):
        welcomes.extend([datagram] * datagram.startswith(b"(init"))
        return [] if datagram in welcomes[:2] else lose(datagram)

    report, other = play_through(port, dropping(0.1, 1), also_lose_welcomes)
    assert (report.finished, report.side, report.lost_players) == (True, -other.side, ())
    assert report.missed_cycles > 0 and report.executed["dash"] > 0


@pytest.mark.parametrize("joined", [11, 4])
def test_a_team_that_crashed_takes_its_places_again(serve, port, joined):
    serve(synch_mode="false", half_time=2, connect_wait=15)
    with ExitStack() as stack:
        for number in range(joined):
            link = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            link.settimeout(0.2)
            link.bind((HOST, 0))
            while not knock(link, port, f"(init Back (version 18){' (goalie)' * (number == 0)})"):
                pass
    report = run(join(port, "Back"))
    assert (report.finished, report.side, report.lost_players, report.errors) == (True, 1, (), {})
    assert report.sent["turn_neck"] > 11 * 20


def test_a_dead_team_that_the_server_still_shows_is_replaced_but_no_living_one(serve, port):
    async def twice():
        back = asyncio.Event()
        team = asyncio.create_task(join(port, "Back", on_ready=back.set))
        await asyncio.wait_for(back.wait(), 60)
        with pytest.raises(EvolevenError, match="there already"):
            await join(port, "Back")
        team.cancel()

    serve(synch_mode="false")
    with socket.socket(type=socket.SOCK_DGRAM) as dead:
        dead.settimeout(0.2)
        dead.bind((HOST, 0))
        while not knock(dead, port, "(init Back (version 18) (goalie))"):
            pass
        dead.settimeout(30)
        dead.sendto(b"(turn_neck 0)\0", dead.recvfrom(100)[1])
        run(twice())


def knock(link, port, greeting):
    link.sendto(f"{greeting}\0".encode(), (HOST, port))
    with suppress(OSError):
        return link.recv(100)
    return None


def test_a_shoot_out_is_played_and_reported_apart_from_the_goals(serve, port):
    serve(half_time=1, penalty_shoot_outs="true", pen_nr_kicks=2)

    async def game():
        return await asyncio.gather(
            join(port, "One", evoleven.load_team("expert")), join(port, "B")
        )

    one, other = run(game())
    assert (one.goals_for, one.goals_against, one.shoot_out) == (0, 0, other.shoot_out[::-1])
    assert one.shoot_out[0] != one.shoot_out[1] and one.finished
    assert "on penalties" in team_command._summary(one)


def test_refusals_and_a_server_that_dies(serve, port):
    server = serve(auto_mode="false")

    async def game():
        teams = []
        for name in ("One", "Other"):
            ready = asyncio.Event()
            teams.append(asyncio.create_task(join(port, name, silence=2, on_ready=ready.set)))
            await ready.wait()
        with pytest.raises(EvolevenError, match="refused the team One: a team of that name"):
            await join(port, "One")
        with pytest.raises(EvolevenError, match="two other teams"):
            await join(port, "Third")
        server.kill()
        return await asyncio.gather(*teams)

    assert [report.finished for report in run(game())] == [False, False]


def test_connect_raises_when_the_server_dies(serve, port):
    server = serve(auto_mode="false")
    with pytest.raises(evoleven.ServerLost, match="fell silent at cycle") as lost:
        evoleven.connect(port=port, wait=300, silence=0.5, on_ready=server.kill)
    assert not lost.value.report.finished


def test_a_server_that_starts_late_is_waited_for(serve, port):
    async def game():
        with socket.socket(type=socket.SOCK_DGRAM) as deaf:
            deaf.bind((HOST, port))
            deaf.settimeout(120)
            early = asyncio.create_task(join(port, "Early"))
            assert (await asyncio.to_thread(deaf.recv, 100)).startswith(b"(init Early")
        serve(half_time=1)
        return await asyncio.gather(early, join(port, "Other"))

    assert [report.finished for report in run(game())] == [True, True]


def test_no_server_and_a_bad_name(port):
    with pytest.raises(EvolevenError, match=f"no answer from a server at 127.0.0.1:{port}"):
        evoleven.connect(port=port, wait=0.3)
    with pytest.raises(EvolevenError, match=r"would refuse the name 'a b'.*such as a_b"):
        evoleven.connect(port=port, name="a b")


def test_connecting_works_inside_an_event_loop_as_in_a_notebook(port):
    async def cell():
        evoleven.connect(port=port, wait=0)

    with pytest.raises(EvolevenError, match="no answer"):
        asyncio.run(cell())


def test_the_command_plays_the_plain_example(serve, port, start, evoleven_command):
    serve(half_time=3)
    team = start(*evoleven_command, "team", "random", "--port", port, "--wait", 300, "--json")
    assert any("11 players" in line for line in team.stderr)
    plain = start(sys.executable, EXAMPLES / "plain_player.py", HOST, port)
    assert plain.communicate(timeout=300)[0].endswith("after 60 cycles\n")
    report = json.loads(team.communicate(timeout=60)[0])
    assert (report["name"], report["side"], report["finished"]) == ("random", "left", True)


@pytest.mark.parametrize("standalone", [False, pytest.param(True, marks=ON_LINUX)])
def test_an_exported_team_starts_with_its_module_and_is_killed(
    serve, port, tmp_path, quick_packager, standalone
):
    module = tmp_path / "it's $mine.py"
    source = (EXAMPLES / "feature_and_action.py").read_text()
    module.write_text(f"{source}\nfrom evoleven import save_team")  # which no player needs
    team = SCRIPTED.extended(load_extension([module]))
    evoleven.export_team(team, tmp_path / "first", standalone=standalone)
    module.unlink()
    folder = (tmp_path / "first").rename(tmp_path / "moved here")
    serve(half_time=300)

    def launch():
        for number in "12":
            subprocess.run([folder / "start", "-p", str(port), HOST, folder, number], check=True)

    async def game():
        playing = asyncio.Event()
        plain = evoleven.PlainTeam(lambda world: playing.set() or evoleven.skills.wait())
        host = asyncio.create_task(join(port, "Host", evoleven.load_team(plain), on_ready=launch))
        await asyncio.wait_for(playing.wait(), 300)  # play begins only with all 22
        host.cancel()

    try:
        run(game())
        [pid] = (folder / ".pids").read_text().split()
        team = psutil.Process(int(pid))
    finally:
        subprocess.run([folder / "kill"], check=True)
    assert not psutil.wait_procs([team], timeout=4)[1] or team.status() == psutil.STATUS_ZOMBIE


@ON_LINUX
def test_a_failed_export_says_why_and_leaves_room_for_another(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "_SPEC", "raise SystemExit('the disk is full')")
    with pytest.raises(EvolevenError, match=r"PyInstaller failed.*the disk is full"):
        evoleven.export_team("scripted", tmp_path, standalone=True)
    assert list(tmp_path.iterdir()) == []


def test_the_export_example_never_overwrites(tmp_path, cli):
    subprocess.run([sys.executable, EXAMPLES / "export_team.py"], cwd=tmp_path, check=True)
    assert "there already" in cli("export", "swarm", "my_team", status=1).stderr
    assert evoleven.load_team(tmp_path / "my_team" / "team.json").formation.name == "4-3-3"


def test_export_names_its_scripts_in_json(cli):
    scripts = json.loads(cli("export", "swarm", "my team", "--json").stdout)
    assert [os.access(scripts[name], os.X_OK) for name in ("start", "kill")] == [True, True]


def test_experts_hear_each_other(serve, port, monkeypatch):
    expert, heard = evoleven.load_team("expert"), []
    *others, hear_mate = minds.readers()

    def listen_in(datagram, box):
        heard.append(hear_mate(datagram, box))
        return heard[-1]

    monkeypatch.setattr(player, "readers", lambda: [*others, listen_in])
    prepare(expert)
    serve(half_time=60)  # in a shorter game, luck may give the plain team more of the ball

    async def game():
        return await asyncio.gather(join(port, "Experts", expert), join(port, "Plain"))

    ours, theirs = run(game())
    assert ours.finished and ours.bad_messages == theirs.bad_messages == 0
    assert ours.errors == {}
    assert sum(heard) > 5 * ours.time and ours.sent["kick"] > theirs.sent["kick"]
