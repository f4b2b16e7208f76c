"""Coaches, the trainer and monitors. test_fidelity.py compares more of them with rcssserver."""

import random
import re
import socket

import pytest

from evoleven.arena.serve.options import parse_options
from evoleven.arena.serve.server import Server

TRAINER, COACH = 1, 2  # ports after the players'


def joined(server, door, greeting):
    caller = server.caller(server.port + door)
    caller.send(greeting)
    caller.next("(player_type (id 17)", "(player_type 17 ")
    return caller


def test_staff_who_may_not_join_are_told_why(served):
    server = served(early="A")
    joined(server, COACH, "(init A Bob (version 15.1))")
    replies = {
        (COACH, "(init B (version 19))"): "(error no_such_team)",
        (COACH, "(init A (version 19))"): "(error already_have_coach)",
        (COACH, "(init A (version 20))"): "(error illegal_client_version)",
        (TRAINER, "(init (version 19))"): "(error connected_offline_coach_without_coach_mode)",
    }
    asked = {(door, text): server.caller(server.port + door).ask(text) for door, text in replies}
    assert asked == replies


def test_a_server_on_another_port_names_a_free_one_for_coaches():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = Server(parse_options([f"server::port={port}", "server::game_logging=false"]), print)
    [named] = re.findall(r"olcoach_port (\d+)", server._stadium.parameters(19)[0])
    with socket.socket(type=socket.SOCK_DGRAM) as probe, pytest.raises(OSError, match="in use"):
        probe.bind(("127.0.0.1", int(named)))
    server.stop()
    server.run()


def test_a_coach_has_three_substitutions_even_if_he_comes_back(served):
    server = served("coach_w_referee=true", early="A")
    trainer = joined(server, TRAINER, "(init (version 19))")
    trainer.ask("(start)")
    while server.early[0].next("(sense_body").split()[1] == "0":
        pass
    for kind in (5, 6, 7, 8):
        coach = joined(server, COACH, "(init A (version 19))")
        reply = coach.ask(f"(change_player_type 1 {kind})")
        assert reply == (
            f"(ok change_player_type 1 {kind})" if kind < 8 else "(warning no_subs_left)"
        )
        coach.send("(bye)")
        trainer.ask("(check_ball)")


def test_only_players_who_know_the_coachs_language_hear_it(served):
    server = served(early="AA")
    knows, does_not = server.early
    knows.ask("(clang (ver 7 8))")
    assert joined(server, COACH, "(init A (version 19))").ask('(say (freeform "go"))') == "(ok say)"
    assert knows.next("(hear") == '(hear 0 online_coach_left (freeform "go"))'
    assert does_not.next("(hear") == "(hear 0 online_coach_left (unsupported_clang))"


@pytest.mark.parametrize(("version", "staminas", "counts"), [(3, 3, 11), (4, 4, 11), (5, 4, 12)])
def test_a_monitor_shows_the_game_and_starts_it(served, version, staminas, counts):
    server = served(early="AB")
    monitor = joined(server, 0, f"(dispinit version {version})")
    show = monitor.next("(show")
    assert show.startswith("(show 0 (pm 1) (tm A B 0 0) ((b) 0 0 0 0) ((l 1) 0 0x1 -3 -37 ")
    assert show.count("(fp ") == 22 * (version == 5)
    assert {len(part.split()) for part in re.findall(r"\(s ([^)]*)", show)} == {staminas}
    assert {len(part.split()) for part in re.findall(r"\(c ([^)]*)", show)} == {counts}
    monitor.send("(dispstart)")
    assert monitor.next("(show 1").startswith("(show 1 (pm 4)")
    monitor.send("(dispfoul 160 -32 -1)")
    monitor.send("(dispcard 1 1 yellow)")
    calls = [server.early[1].next("(hear").split()[3] for _ in range(4)]
    assert calls == ["kick_off_l)", "foul_l)", "free_kick_r)", "yellow_card_l_1)"]
    while "((b) 10 -2 0 0)" not in monitor.next("(show"):
        pass
    monitor.send("(move (ball) 0 0)")
    assert monitor.next("(msg").endswith('"(error illegal_command_form)")')


def test_a_full_pitch_waits_for_a_monitor_that_is_there(served):
    server = served("kick_off_wait=1")
    monitor = joined(server, 0, "(dispinit version 5)")
    last = [server.player(team) for team in "AB" * 11][-1]
    assert [last.next("(sense_body").split()[1] for _ in range(4)] == ["0"] * 4
    monitor.send("(dispbye)")
    assert last.next("(hear") == "(hear 0 referee kick_off_l)"


WORDS = ["0", "1", "-1", "2", "17", "99", "-999999999", "1e999", "1e-320", "A", "on", "goalie", "é"]
WORDS += ["(ball)", "(player A 1)", "(player A 99)", '(freeform "x")', "red", "play_on", "goal_l"]
VERBS = {
    COACH: "change_player_type say team_graphic eye look check_ball team_names compression",
    TRAINER: "move change_mode change_player_type say ear recover start look",
    0: "dispfoul dispplayer dispstart move change_mode dispinit",
}


def test_junk_on_every_port_leaves_the_game_going(served):
    server = served("synch_mode=true", "coach_w_referee=true", "fullstate_l=true", early="A")
    [player], chance = server.early, random.Random(1)
    player.next("(think)")
    greetings = {
        COACH: "(init A (version 19))",
        TRAINER: "(init (version 7))",
        0: "(dispinit version 5)",
    }
    staff = {door: joined(server, door, greeting) for door, greeting in greetings.items()}
    strangers = {door: server.caller(server.port + door) for door in greetings}
    staff[TRAINER].ask("(start)")
    for _ in range(400):
        for door, caller in staff.items():
            for each in (caller, strangers[door]):
                each.send(
                    chance.choice([b"", b"(init ", b"("])
                    + chance.randbytes(chance.choice([0, 9, 9000]))
                )
            for _ in range(4):
                words = chance.choices(WORDS, k=chance.randint(0, 5))
                caller.send(f"({' '.join([chance.choice(VERBS[door].split()), *words])})")
        staff[COACH].send("(eye off)")
        assert not re.search(r"\b(nan|inf)\b", "".join(player.cycle("(dash 100)")))
    assert server.thread.is_alive()
    assert int(player.ask("(score)").split()[1]) > 20
