import cmath
import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoleven.agent.protocol import events
from evoleven.agent.protocol.orders import body_text, checked_name, neck_text, wire_name
from evoleven.agent.rules.command import Verb, tackle, veer
from evoleven.agent.rules.pitch import RIGHT
from evoleven.agent.sense.percept import RIVAL, STRANGER
from evoleven.agent.sense.perception import MALFORMED, feel, hear_mate, look, new_senses, set_pitch

BODY = (
    b"(sense_body 7 (view_mode high narrow) (stamina 7945.5 0.9 130555) (speed 0.3 -89) "
    b"(head_angle 29) (kick 1) (dash 2) (turn 3) (say 0) (turn_neck 4) (catch 5) (move 6) "
    b"(change_view 7) (change_focus 0) (arm (movable 0) (expires 0) (target 0 0) (count 0)) "
    b"(focus (target l 3) (count 9)) (tackle (expires 0) (count 8)) (collision (ball) (player)) "
    b"(foul (charged 0) (card none)) (focus_point 5.1e-17 0))\0"
)


def sensed(*datagrams):
    box = new_senses("Us")
    times = [(look if each.startswith(b"(see") else feel)(each, box) for each in datagrams]
    assert MALFORMED not in times
    return box[0]


def test_every_recorded_message_is_understood(datagrams):
    others = [each for each in datagrams if not each.startswith((b"(se", b"(think"))]
    others += [each for each in datagrams if each.startswith(b"(server")]
    parsed = [events.parse(each) for each in others]
    assert events.Malformed() not in parsed
    assert events.RefereeCall(200, "time_over") in parsed
    assert parsed[-1].values["ball_decay"] == 0.94
    assert sum(isinstance(each, events.TypeDefined) for each in parsed) == 18


def test_sights_agree_with_the_servers_log(recording, datagrams):
    box = new_senses("Other" if b'"Other" 11' in b"".join(datagrams[:60]) else "One")
    set_pitch(box[0], RIGHT, 14.02)
    percept, errors = box[0].percept, []
    for datagram in datagrams:
        feel(datagram, box)
        if truth := recording["truth"].get(str(look(datagram, box))):
            players = [-complex(*place) for place in truth["players"]]
            me, face = players[20], -cmath.rect(1, math.radians(truth["face"]))
            errors.append((abs(percept.pos - me), abs(cmath.phase(percept.face / face))))
            if percept.saw_ball:
                offset = (-complex(*truth["ball"]) - me) / face
                assert abs(percept.ball_offset - offset) < 0.06 * abs(offset) + 0.1
            for slot in np.flatnonzero(percept.others.numbered):
                offset = (players[(slot + 11) % 22] - me) / face
                seen = complex(percept.others.x[slot], percept.others.y[slot])
                assert abs(seen - offset) < 0.06 * abs(offset) + 0.1
    metres, radians = np.mean(errors, axis=0)
    assert len(errors) > 50 and metres < 0.1 and math.degrees(radians) < 0.15


def test_sense_body():
    senses = sensed(BODY)
    percept = senses.percept
    assert (percept.time, percept.view_width, percept.neck) == (7, 1, 29.5)
    assert (percept.stamina, percept.effort, percept.stamina_reserve) == (7945.5, 0.9, 130555)
    assert percept.velocity == pytest.approx(cmath.rect(0.3, math.radians(-89.5)))
    assert percept.hit_ball and not percept.frozen
    assert list(senses.executed) == [2, 3, 1, 5, 8, 6, 4, 7]
    assert sensed(BODY.replace(b"(charged 0)", b"(charged 3)")).percept.frozen
    assert sensed(BODY.replace(b"(tackle (expires 0)", b"(tackle (expires 9)")).percept.frozen


def test_every_form_of_object_in_a_sight():
    percept = sensed(
        BODY,
        b'(see 7 ((p "Them") 30 0 12) ((F) 1 170) ((G) 2 100) ((b) 10 90 -0.4 5.1e+0) ((P) 2 180) '
        b'((p "Them" 11 goalie) 20 0 0 0 10 10 45 t) ((p "Us" 2) 5 -90 0 0 0 0 k) ((p) 70 0))\0',
    ).percept
    assert percept.ball_offset == pytest.approx(10j)
    assert percept.ball_velocity == pytest.approx(complex(-10 * math.radians(5.1), -0.4))
    others = percept.others
    assert {slot: round(others.x[slot]) for slot in others.numbered.nonzero()[0]} == {1: 0, 11: 20}
    glimpses = [(it.who, round(it.offset.real)) for it in others.glimpses[: others.glimpse_count]]
    assert glimpses == [(STRANGER, -2), (RIVAL, 30)]
    assert not percept.located


def test_one_flag_and_a_line_are_enough():
    percept = sensed(BODY, b"(see 7 ((f r b) 14.1 15) ((l r) 11.5 60))\0").percept
    assert percept.located and percept.pos == pytest.approx(42.5 + 24j, abs=0.1)
    assert percept.face == pytest.approx(cmath.rect(1, math.radians(30)), abs=0.01)


def test_only_a_mates_whole_message_of_this_cycle_is_heard():
    box, said = new_senses("Us"), b'(hear 7 -35 our 11 "+AAAAAAAz/")\0'
    feel(BODY, box)
    changes = [(b"our", b"opp"), (b"11", b"12"), (b"11", b"0"), (b"z", b""), (b"z", b"zz")]
    others = [said.replace(*change) for change in [*changes, (b"z", b"\xe9"), (b"z", b" ")]]
    others += [said[:end] for end in range(len(said) - 1)]
    assert not any(hear_mate(each, box) for each in others)
    for unused in said.replace(b"7", b"6"), said.replace(b"-35 our 11", b"self"):
        assert hear_mate(unused, box) and box[0].percept.message == 0
    assert hear_mate(said, box)
    assert (box[0].percept.speaker, box[0].percept.message) == (11, 62 << 54 | 51 << 6 | 63)


def test_a_message_cut_short_is_malformed(datagrams):
    sight = max((each for each in datagrams if each.startswith(b"(see")), key=len)
    box = new_senses("Us")
    for read, whole in ((feel, BODY), (look, sight)):
        assert {read(whole[:end], box) for end in range(len(whole) - 1)} == {MALFORMED}


@settings(max_examples=600)
@given(
    which=st.integers(0, 10**4),
    edits=st.lists(
        st.tuples(
            st.integers(0, 10**4),
            st.integers(0, 8),
            st.sampled_from([b"nan", b"e999", b"9" * 40, b"(", b")", b'"', b"-", b" ", b"", b"0"])
            | st.binary(max_size=4),
        ),
        max_size=4,
    ),
)
def test_damaged_messages_never_give_a_number_that_is_not_finite(datagrams, which, edits):
    datagram = datagrams[which % len(datagrams)]
    for start, length, text in edits:
        start %= len(datagram) + 1
        datagram = datagram[:start] + text + datagram[start + length :]
    box = new_senses("Us")
    percept = box[0].percept
    feel(datagram, box)
    look(datagram, box)
    percept.time = box[0].sight.time
    look(datagram, box)
    values = getattr(events.parse(datagram), "values", {}).values()
    vectors = [percept.pos, percept.face, percept.velocity, percept.ball_velocity]
    assert np.isfinite([*vectors, *percept.others.x, percept.stamina, *values]).all()


@given(st.sampled_from(Verb), st.floats(), st.floats(), st.complex_numbers(), st.floats())
def test_orders_hold_only_plain_numbers(verb, power, angle, place, neck):
    text = body_text(verb, power, angle, place) + neck_text(neck)
    assert re.fullmatch(rb"(\([a-z_]+( -?\d{1,7}\.\d\d){1,2}\)){1,2}", text)


def test_the_text_of_each_command():
    assert b"".join(body_text(verb, 1, 2, (3 - 4j) * (verb == Verb.MOVE)) for verb in Verb) == (
        b"(dash 1.00 2.00)(turn 2.00)(kick 1.00 2.00)(catch 2.00)(tackle 2.00 on)(move 3.00 -4.00)"
    )
    assert body_text(*tackle(2)) == b"(tackle 2.00)"
    assert body_text(*veer(90, 45)) == b"(dash (l 90.00 0) (r 90.00 45))"
    assert body_text(*veer(90, -45)) == b"(dash (l 90.00 -45) (r 90.00 0))"


@given(st.text())
def test_any_name_can_go_on_the_wire(name):
    assert checked_name(wire_name(name))


@pytest.mark.parametrize(
    ("name", "sent"),
    [("Atlético São Paulo", "Atletico_Sao_Pa"), ("../<b>", "b"), ("名", "Evoleven")],
)
def test_names_on_the_wire(name, sent):
    assert wire_name(name) == sent
