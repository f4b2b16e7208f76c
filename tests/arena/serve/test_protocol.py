"""The replies here are those that rcssserver 19 gives, except where they say `unsupported`."""

import random
import re
from statistics import mean, stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoleven.arena.serve import grammar

FULL = "(error no_more_player_or_goalie_or_illegal_client_version)"
ILLEGAL = "(error illegal_command_form)"


def test_strangers_are_refused(served):
    server = served()
    replies = {
        "hello": "(error unknown_command)",
        "(init)": "(error unknown_command)",
        '(init "A" (version 19))': "(error illegal_teamname)",
        "(init a b (version 19))": "(error illegal_teamname_or_too_long_teamname)",
        "(init Zé (version 19))": "(error illegal_teamname_or_too_long_teamname)",
        f"(init {'a' * 16} (version 19))": "(error illegal_teamname_or_too_long_teamname)",
        "(init A (version abc))": ILLEGAL,
        "(init A (version 20))": FULL,
        "(init A (version 0))": FULL,
        "(reconnect B 1)": "(error no_such_team_or_player)",
        "(init A (version 6))": "(error unsupported_client_version_use_7_to_19)",
        "(dispinit version 6)": "(error illegal_client_version)",
    }
    assert {text: server.caller().ask(text) for text in replies} == replies


def test_sides_and_numbers_follow_arrival(served):
    server = served()
    assert server.player("a.b", "(version 18) (goalie)").greeting == "(init l 1 before_kick_off)"
    assert server.caller().ask("(init a.b (goalie) (version 19))") == FULL
    greetings = [server.player("B").greeting for _ in range(11)]
    assert greetings == [f"(init r {number} before_kick_off)" for number in range(1, 12)]
    assert server.caller().ask("(init B (version 19))") == FULL
    assert server.caller().ask("(init C (version 19))") == "(error no_more_team)"


@pytest.mark.parametrize("version", [18, 19])
def test_parameters_come_from_a_new_port(served, version):
    caller = served("player_rand=0.25").caller()
    caller.ask(f"(init A (version {version}))")
    burst = list(iter(caller.next, "(ok synch_see)"))
    assert caller.address != caller.main
    assert [text.split()[0] for text in burst] == [
        "(server_param",
        "(player_param",
        *["(player_type"] * 18,
    ]
    assert "(player_rand 0.25)" in burst[0]
    assert ("dist_noise_rate" in burst[0]) == ("dist_noise_rate" in burst[2]) == (version == 19)


def test_replies_to_a_player(served):
    player = served().player()
    replies = {
        **dict.fromkeys(["(foo)", "(dash 100", "(dash nan)", "(turn 5.)", '(say "a,b")'], ILLEGAL),
        "(turn 1e-05)(score)": "(score 0 0 0)",
        b"(done)": "(warning message_not_null_terminated)",
        "(clang (ver 7 8))": "(ok clang (ver 7 8))",
        "(ear (off Nobody))": "(error no team with name Nobody)",
        "(dash (l 100 0) (l 0 0))": ILLEGAL,
        "(compression 5)": "(warning compression_unsupported)",
    }
    assert {text: player.ask(text) for text in replies} == replies
    player.address = player.main
    assert player.ask("(turn 1)") == "(error only_init_allowed_on_init_port)"


def test_commands_before_a_malformed_one_count(served):
    player = served("synch_mode=true").player()
    player.next("(think)")
    player.send("(turn 10)(foo)(turn_neck 5)")
    player.send("(say hi)(turn_neck 10)")
    [body] = [text for text in player.cycle("(dash 50)") if text.startswith("(sense_body")]
    assert "(dash 0) (turn 1) (say 0) (turn_neck 0)" in body


def test_a_number_is_kept_for_a_reconnection(served):
    server = served()
    first = server.player()
    assert first.ask("(change_view wide)(move 10 0)") == "(warning moving_to_opponent_field)"
    first.send("(bye)")
    assert server.player().greeting.startswith("(init l 2 ")
    again = server.caller()
    assert again.ask("(reconnect A 1)") == "(reconnect l before_kick_off)"
    assert "(view_mode high wide)" in again.next("(sense_body")


def test_old_sights_keep_their_own_clock_in_real_time(served):
    player = served().caller()
    player.ask("(init A (version 9))")
    for view, sights_in_six_cycles in (("normal high", 4), ("narrow low", 16), ("wide high", 2)):
        player.send(f"(change_view {view})")
        while "(view_mode {1} {0})".format(*view.split()) not in player.next("(sense_body"):
            pass
        player.next("(see ")
        player.next("(sense_body")
        sights = [len(list(iter(lambda: player.next()[:4], "(sen"))) for _ in range(6)]
        assert sum(sights) == sights_in_six_cycles


def test_version_7_may_go_on_using_the_main_port(served):
    player = served().caller()
    player.ask("(init A (version 7))")
    player.address = player.main
    assert player.ask(b"(score)") == "(score 0 0 0)"


def test_the_heeded_speaker_is_heard(served):
    server = served("synch_mode=true")
    listener = server.player()
    listener.next("(think)")
    speakers = [server.player() for _ in range(3)]
    for number in (2, 3, 4):
        for words, speaker in enumerate(speakers, 2):
            speaker.ask(f'(say "{words}")(done)(score)')
        heard = [text for text in listener.cycle(f"(attentionto our {number})") if "hear" in text]
        assert [text.split()[3:] for text in heard] == [["our", str(number), f'"{number}")']]


def test_gaussian_sight_has_the_stated_spread(served):
    options = "synch_mode=true", "auto_mode=true", "connect_wait=10", "random_seed=1"
    [player] = served(*options, early="A").early
    player.next("(think)")
    player.cycle("(move -20 0)(change_view narrow)(gaussian_see)")
    sights = "".join(text for _ in range(90) for text in player.cycle())
    distances = list(map(float, re.findall(r"\(\(b\) (\S+)", sights)))
    assert mean(distances) == pytest.approx(20, abs=0.2)
    assert stdev(distances) == pytest.approx(0.0125 * 40, rel=0.25)


def test_any_bytes_leave_the_game_going(served):
    server = served("synch_mode=true", "auto_mode=true", "connect_wait=3", "fullstate_l=true")
    player, stranger, chance = (
        server.player(options="(version 19) (goalie)"),
        server.caller(),
        random.Random(1),
    )
    numbers = ["1e999", "-1e999", "0", "1e-320", "9" * 400, "-7.5", "52.44"]
    verbs = ["dash", "kick", "move", "pointto", "change_focus", "turn", "catch", "tackle", "ear"]
    player.next("(think)")
    for _ in range(300):
        for caller in (player, stranger):
            caller.send(chance.randbytes(chance.choice([0, 1, 50, 20_000])))
        stranger.send(b"(init " + chance.randbytes(9))
        player.send(f"({chance.choice(verbs)} {' '.join(chance.choices(numbers, k=2))})")
        told = player.cycle(f"({chance.choice(['turn', 'turn_neck'])} {chance.choice(numbers)})")
        assert not re.search(r"nan|inf", "".join(told))
    assert int(player.ask("(score)").split()[1]) > 200


WORDS = ["(", ")", " ", '"', "dash", "say", "ear", "on", "l", "1", "-.5", "e9", "9" * 5000, "\n"]


@given(st.lists(st.sampled_from([*WORDS, "(init ", "(version ", "(reconnect ", "é"])).map("".join))
def test_any_text_gives_finite_requests_or_a_refusal(text):
    for read in (
        grammar.greeting,
        lambda text: [a for _, args in grammar.commands(text) for a in args],
    ):
        try:
            values = read(text)
        except grammar.Refusal as refusal:
            assert re.fullmatch(r"\w+", str(refusal))
        else:
            assert all(abs(value) <= 1e6 for value in values if isinstance(value, float))
