import json
import socket

import pytest

import evoleven
from evoleven.arena.launch.venue import free_ports
from evoleven.arena.serve.options import parse_options
from evoleven.base.errors import EvolevenError

QUICK = ("synch_mode=true", "auto_mode=true", "kick_off_wait=2", "game_over_wait=2")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("server::wind_force=3", "unsupported option server::wind_force=3; here it is always 0"),
        ("server::golden_goal=1", "unsupported option server::golden_goal=1"),
        ("server::coach=true", "unsupported option server::coach"),
        ("player::player_types=7", "unsupported option player::player_types"),
        ("server::synch_mod=true", "did you mean 'synch_mode'"),
        ("server::port", "write server::name=value"),
        ("server::half_time=0", "server.half_time"),
        ("server::ball_rand=nan", "server.ball_rand"),
    ],
)
def test_bad_options_are_refused_by_name(option, message):
    with pytest.raises(EvolevenError, match=message):
        parse_options([option])


def test_options_read_as_rcssserver_writes_them():
    given = ["--server::synch_mode=on", "server::game_log_dir='a b'", "server::text_logging=off"]
    server = parse_options(given).server
    assert (server.synch_mode, server.game_log_dir.name, server.host) == (True, "a b", "127.0.0.1")


def test_a_busy_port_is_named():
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        with pytest.raises(EvolevenError, match=f"port {port}: Address already in use"):
            evoleven.serve(port=port)


def test_a_seed_gives_the_same_noise_however_long_the_wait(served):
    def run(seed, wait):
        options = f"random_seed={seed}", f"connect_wait={wait}", "fullstate_l=true"
        [player] = served(*QUICK, *options, early="A").early
        player.next("(think)")
        while "kick_off_l" not in "".join(player.cycle()):
            pass
        told = [text for _ in range(20) for text in player.cycle("(dash 100 45)")]
        return [text for text in told if text.startswith("(fullstate")]

    assert run(1, 6) == run(1, 9) != run(2, 6)


def test_a_real_time_game_runs_to_its_end_without_a_player_who_vanished(served):
    waits = "connect_wait=5", "kick_off_wait=1", "game_over_wait=1"
    server = served("auto_mode=true", "half_time=1", *waits, early="AB")
    stays, goes = server.early
    goes.link.close()
    calls = iter(lambda: stays.next("(hear").split()[3], "time_over)")
    assert "".join(calls) == "kick_off_l)half_time)before_kick_off)kick_off_r)time_up)"
    server.thread.join()
    assert server.result[:2] == ("A", "B")
    assert "A player disconnected : (B 1)" in server.said


def test_the_command_logs_a_game_beside_earlier_ones(cli, tmp_path):
    (tmp_path / "incomplete.rcg").write_text("mine")
    (tmp_path / "null_0-vs-null_0.rcg").write_text("mine")
    options = [*QUICK, "connect_wait=1", "half_time=2", f"port={free_ports()}", "game_log_dated=0"]
    result = json.loads(cli("serve", "--json", *(f"--server::{o}" for o in options)).stdout)
    assert result["log"] == "null_0-vs-null_0-2.rcg"
    assert evoleven.stats(tmp_path / result["log"]).cycles == 40
    assert sorted(path.read_text()[:4] for path in tmp_path.iterdir()) == ["ULG6", "mine", "mine"]
