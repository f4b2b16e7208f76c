import math
import re
from inspect import isfunction, signature
from random import Random

import pytest

from evoleven import EvolevenError, PlainTeam, load_team, skills
from evoleven.agent.client.minds import new_minds
from evoleven.agent.client.player import ClientPlayer
from evoleven.agent.client.report import report_on
from evoleven.agent.client.setup import Setup
from evoleven.agent.extend.mistakes import checked_command
from evoleven.agent.protocol import events
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import RIGHT
from evoleven.agent.sense.percept import OURS, THEIRS

THINK, DONE = b"(think)\0", b"(done)\0"


def new_player(team=None, setup=None):
    setup = setup or Setup("One")
    player = ClientPlayer(10, setup, new_minds(load_team(team or "scripted"))[0])
    player.handle(events.Admitted(RIGHT, 10, "before_kick_off"))
    return player


@pytest.fixture
def body(datagrams):
    first = next(each for each in datagrams if each.startswith(b"(sense_body"))
    return lambda time: first.replace(b"(sense_body 0", b"(sense_body %d" % time)


def test_a_recorded_game(datagrams):
    setup = Setup("One")
    player = new_player(setup=setup)
    replies = [(each, player.receive(each)) for each in datagrams]
    assert all((each == THINK) == reply.endswith(DONE) for each, reply in replies)
    report = report_on(setup, [player])
    assert player.finished and (report.side, report.time, report.finished) == (RIGHT, 200, True)
    assert (report.missed_cycles, report.bad_messages, report.errors) == (0, 0, {})
    assert report.visits[2].sum() > 50 and not report.visits[:2].any()

    parsed = list(map(events.parse, datagrams))
    assigned = {e.number: e.type_id for e in parsed if isinstance(e, events.TypeAssigned)}[10]
    [kind] = [e for e in parsed if isinstance(e, events.TypeDefined) and e.type_id == assigned]
    assert player.mind.world.kind.player_decay == kind.values["player_decay"] != 0.4
    assert player.mind.world.server.half_time == 10


def test_a_player_asks_once_not_to_hear_rivals(datagrams):
    player = new_player()
    assert b"".join(map(player.receive, datagrams)).count(b"(ear (off opp))") == 1


@pytest.mark.parametrize("refused", [False, True])
def test_an_expert_keeps_to_one_leg_where_the_server_knows_no_other_dash(datagrams, refused):
    player = new_player("expert")
    for datagram in datagrams[:60] + [b"(error illegal_command_form)\0"] * refused:
        player.receive(datagram)
    assert (b"(dash (l " in b"".join(map(player.receive, datagrams[60:]))) != refused


def test_damage_is_counted_and_never_costs_a_done(datagrams):
    chance, player, damaged = Random(1), new_player(), 0
    for datagram in datagrams:
        if datagram == THINK:
            assert player.receive(datagram).endswith(DONE)
        elif chance.random() < 0.2:
            player.receive(datagram[: chance.randrange(len(datagram) - 1)])
            damaged += 1
        else:
            player.receive(datagram)
    assert player.bad_messages == damaged > 30


def test_in_real_time_a_player_acts_once_a_cycle_and_waits_only_for_a_sight_that_is_due(body):
    player = new_player()
    player.receive(body(1))
    player.receive(b"(see 1)\0")
    assert b"turn_neck" in player.receive(body(2)) and not player.awaits_see
    assert player.receive(body(2)) == player.receive(body(1)) == b""
    assert player.receive(body(3)) == b"" and player.awaits_see
    assert player.receive(b"(see 1)\0") == b""
    assert b"turn_neck" in player.receive(b"(see 3)\0")
    assert player.receive(b"(see 3)\0") == player.act_now() == b""
    assert player.bad_messages == 0


def test_a_cycle_without_our_orders_counts_as_missed(body):
    player = new_player()
    for time, neck_turns in enumerate([1, 2, 2, 3, 3], 1):
        player.receive(body(time).replace(b"(turn_neck 0)", b"(turn_neck %d)" % neck_turns))
    assert player.senses.missed_cycles == 2


@pytest.mark.parametrize(
    ("call", "mode", "side", "last_time"),
    [
        ("goal_l_2", Mode.GOAL, THEIRS, 12),
        ("illegal_defense_r", Mode.FOUL_CHARGE, OURS, 12),
        ("kick_in_r", Mode.KICK_IN, OURS, 112),
    ],
)
def test_a_mode_ends_when_it_must_have_even_if_the_call_was_lost(body, call, mode, side, last_time):
    player = new_player()
    percept = player.senses.percept
    player.receive(b"(hear 10 referee %s)\0" % call.encode())
    player.receive(b"(hear 3 referee corner_kick_l)\0")  # a straggler
    player.receive(body(last_time))
    assert (percept.mode, percept.mode_side) == (mode, side)
    player.receive(body(last_time + 1))
    assert percept.mode == Mode.PLAY_ON


@pytest.mark.parametrize(
    ("call", "speed", "mode"),
    [
        (b"kick_in_l", 0.4, Mode.KICK_IN),
        (b"kick_in_l", 1.6, Mode.PLAY_ON),
        (b"goal_kick_l", 1.6, Mode.GOAL_KICK),
    ],
)
def test_a_rolling_ball_shows_that_a_restart_was_taken(body, call, speed, mode):
    player = new_player()
    player.receive(b"(hear 10 referee %s)\0" % call)
    player.receive(body(12))
    player.receive(b"(see 12 ((b) 20 0 %g 0))\0" % speed)
    assert player.senses.percept.mode == mode


def test_a_player_who_fell_silent_is_lost_unless_sent_off(body):
    setup = Setup("One")
    players = [new_player(setup=setup) for _ in range(3)]
    for number, player in enumerate(players, 1):
        player.number = number
    players[0].receive(b"(hear 30 referee red_card_r_2)\0")
    players[0].receive(body(100))
    assert report_on(setup, players).lost_players == (3,)


@pytest.mark.parametrize(
    ("command", "message"), [(None, "None instead of a command"), (skills.dash(math.nan), "NaN")]
)
def test_a_plain_players_mistake_is_named(datagrams, command, message):
    player = new_player(PlainTeam(lambda world: command))
    with pytest.raises(EvolevenError, match=rf"test_player\.py:\d+: player .*{message}"):
        for datagram in datagrams:
            player.receive(datagram)


@pytest.mark.parametrize("hand_coded", [True, False])
def test_a_plain_player_may_take_over_the_restarts(datagrams, hand_coded):
    modes = set()

    def note_mode(world):
        modes.add(world.mode)
        return skills.dash(7)

    player = new_player(PlainTeam(note_mode, hand_coded=hand_coded))
    assert b"(dash 7.00 0.00)" in b"".join(map(player.receive, datagrams))
    assert (modes == {Mode.PLAY_ON}) == hand_coded


def test_every_skill_of_the_world_runs_in_plain_python(datagrams):
    offered = [getattr(skills, name) for name in skills.__all__]
    arguments = {each: list(signature(each).parameters) for each in filter(isfunction, offered)}
    simple = [each for each, names in arguments.items() if names == ["world"]]
    verbs = set()

    def try_all(world):
        if world.steps % 10 == 0:
            world.ball.pos, world.ball.kickable = world.me.pos + 0.5, True
        if world.steps % 5 == 0:
            results = [skill(world) for skill in simple]
            results += [
                skills.kick_to(world, 0j),
                skills.pass_to(world, 0j),
                skills.face(world, 0j),
            ]
            commands = [each for each in results if isinstance(each, skills.Command)]
            verbs.update(checked_command(each, try_all, "player").verb for each in commands)
        return skills.wait()

    player = new_player(PlainTeam(try_all, hand_coded=False))
    for datagram in datagrams:
        player.receive(datagram)
    assert verbs >= {Verb.DASH, Verb.TURN, Verb.KICK}


def test_over_udp_a_plain_player_has_params_the_score_and_a_voice(datagrams):
    known = []

    def echo(world):
        known.append((world.goals_for, world.goals_against, world.words.speaker))
        skills.say(world, world.words.heard + 1)
        return skills.dash(world.params[1])

    player = new_player(load_team(PlainTeam(echo, hand_coded=False)).replace(params=[3, 8]))
    first, second, *_ = (each for each in datagrams if each.startswith(b"(sense_body"))
    player.receive(b"(think)\0")
    said = re.search(rb'\(say (".*?")\)', player.receive(first) + player.receive(b"(think)\0"))[1]
    player.receive(b"(hear 0 referee goal_l_2)\0")
    player.receive(second)
    player.receive(b"(hear 0 10 our 4 %s)\0" % said)
    assert b"(dash 8.00 0.00)" in player.receive(b"(think)\0")
    assert known == [(0, 0, 0), (0, 2, 4)] and player.mind.world.words.heard == 1
