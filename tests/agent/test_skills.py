"""The skills' judgement, as plain Python."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoleven.agent.beliefs.memory import facing_after
from evoleven.agent.beliefs.tracks import advance_tracks, place_of, take_in
from evoleven.agent.beliefs.world import PASS, SHOT, TOO_LATE
from evoleven.agent.mind.race import follow_race
from evoleven.agent.mind.think import order
from evoleven.agent.protocol.orders import body_text, say_text
from evoleven.agent.protocol.reports import scan_speech
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.params import PLAYER_TYPES, PlayerType, ServerParams
from evoleven.agent.rules.physics import leg_push
from evoleven.agent.rules.vectors import direction, unit
from evoleven.agent.sense.percept import RIVAL, Percept, Sightings, add_glimpse
from evoleven.agent.skills.chase import quickest
from evoleven.agent.skills.defence import best_tackle, crosses_goal, should_tackle
from evoleven.agent.skills.goalie import keep_goal
from evoleven.agent.skills.marking import marking_place
from evoleven.agent.skills.on_ball import carry_out, has_room, weigh_all
from evoleven.agent.skills.running import go_to
from evoleven.agent.skills.talk import is_as_called, listen, receiver_in, speak
from evoleven.agent.team.formation_file import load_formation
from evoleven.agent.team.scouting import kind_of_rank, rank_of
from evoleven.base.records import new, new_array

REACH = 1.085


def vectors(size):
    return st.builds(complex, st.floats(-size, size), st.floats(-size, size))


def obey(world, command):
    me, ball, kind = world.me, world.ball, world.kind
    order(world, command)
    facing = facing_after(world)
    if command.verb == Verb.DASH:
        legs = leg_push(world.server, command.angle + command.place.real)
        legs += leg_push(world.server, command.angle)
        me.vel += me.facing * legs / 2 * command.power * kind.dash_power_rate
    me.facing = facing
    me.pos, me.vel = me.pos + me.vel, me.vel * kind.player_decay
    ball.pos, ball.vel = ball.pos + ball.vel, ball.vel * world.server.ball_decay
    ball.distance = abs(ball.pos - me.pos)


@settings(max_examples=30)
@given(ball=vectors(10), velocity=vectors(1.2), facing=st.floats(-180, 180))
def test_a_chase_takes_no_longer_than_foreseen(believing, ball, velocity, facing):
    world = believing(0j, ball, velocity, facing=facing)
    foreseen, _ = quickest(world, REACH, TOO_LATE - 1)
    gaps = []
    for _ in range(foreseen + 1):
        obey(world, quickest(world, REACH, TOO_LATE - 1)[1])
        gaps.append(world.ball.distance)
    assert min(gaps) < REACH


@settings(max_examples=30)
@given(angle=st.floats(20, 95), side=st.sampled_from([-1, 1]))
def test_an_expert_gains_ground_while_changing_course(believing, angle, side):
    world = believing(0j, 30)
    command = go_to(world, 20 * unit(angle * side))
    obey(world, command)
    assert direction(world.me.facing) == pytest.approx(angle * side, abs=4)
    ground = (world.me.pos / unit(angle * side)).real
    assert (ground > 0.02) == world.budget.veers == body_text(*command).startswith(b"(dash (l ")


def test_merely_timing_a_run_starts_none(believing):
    world = believing(-50, -30 + 9j, facing=-90, number=1)
    world.after_turn = -1.0
    assert quickest(world, REACH, TOO_LATE - 1)[0] < TOO_LATE and world.after_turn < 0


def test_room_near_the_goal_is_room_to_score(believing):
    assert has_room(believing(42, 42.6, rivals={1: 50 + 4j, 3: 41 + 1j}))
    assert not has_room(believing(34, 34.6, rivals={1: 50, 3: 45 + 3j, 4: 45 - 3j}))
    assert has_room(believing(0j, 0.6, rivals={1: 50, 3: 15 + 3j, 4: 15 - 3j}))


def test_a_shot_goes_where_the_goalie_is_not(believing):
    for side in (1, -1):
        world = believing(42, 42.6, rivals={1: 50 + 4j * side, 3: 38})
        weigh_all(world)
        shot = world.options[SHOT]
        assert shot.chance > 0.8 and shot.velocity.imag * side < 0
        assert crosses_goal(world, shot.velocity, 52.5, 0.0)


def test_a_pass_avoids_the_covered_mate_and_the_one_offside(believing):
    mates = {9: 15 - 10j, 10: 15 + 10j, 11: 30}
    rivals = {1: 50, 2: 20 - 9j, 5: 8 - 5j, 6: 14 - 9j, 7: 3, 8: -2}
    world = believing(0j, 0.6, mates=mates, rivals=rivals)
    assert weigh_all(world) == PASS and world.options[PASS].receiver == 10 - 1


def message_in(letters):
    return scan_speech(b'(hear 1 0 our 7 "%s")' % letters)[2]


def test_a_pass_is_announced_to_a_receiver_who_cannot_see_it(believing):
    passer = believing(0j, 0.6, mates={10: 12 + 9j}, rivals={1: 50, 2: 25, 7: 3, 8: -2})
    weigh_all(passer)
    order(passer, carry_out(passer, PASS))
    speak(passer)
    letters = say_text(int(passer.orders.message)).split(b'"')[1]
    receiver = believing(12 + 9j, -30, number=10)
    receiver.ball.age = 5
    listen(receiver, new(Percept, message=message_in(letters), speaker=7))
    velocity = passer.options[PASS].velocity
    assert (
        len(letters) == 10 == receiver_in(int(passer.orders.message))
        and receiver.plan.receiver == 10 - 1
    )
    assert receiver.ball.pos == pytest.approx(0.6 + velocity, abs=0.1)
    assert receiver.ball.vel == pytest.approx(0.94 * velocity, abs=0.03)


@settings(max_examples=30)
@given(st.integers(1, 2**60 - 1))
def test_any_message_survives_the_wire_and_harms_no_listener(believing, message):
    assert message_in(say_text(message).split(b'"')[1]) == message
    world = believing(5j, 20)
    listen(world, new(Percept, message=message, speaker=3))
    assert place_of(world.tracks, 7 - 1) == 5j


def test_a_player_without_a_number_keeps_their_track(believing):
    world = believing(0j, 5, rivals={4: 25 + 3j, 9: 25 - 6j})
    seen = new(Sightings)
    add_glimpse(seen, RIVAL, 25.5 - 5j)
    world.tracked_at = world.steps - 1
    advance_tracks(world)
    take_in(world, seen)
    tracks = world.tracks
    assert place_of(tracks, 9 + 10) == pytest.approx(25.3 - 5j, abs=0.4)
    assert tracks.age[9 + 10] == 0 and tracks.age[4 + 10] > 5


def test_the_mate_in_the_dribblers_way_blocks(believing):
    world = believing(-11, -5, mates={6: 0j}, rivals={11: -4.5})
    assert world.race.blocker == 7 - 1 and not world.race.ours


def test_a_tackle_needs_good_odds_and_never_aims_at_our_goal(believing):
    assert not should_tackle(believing(-45, -46.95, rivals={11: -47.5}, facing=180))
    world = believing(-45, -46.2, rivals={11: -47}, facing=180)
    assert should_tackle(world)
    assert not crosses_goal(world, -unit(best_tackle(world).angle), -52.5, 1.0)


@pytest.mark.parametrize("side", [1, -1])
def test_a_tackle_goes_to_the_mate_with_no_rival_in_between(believing, side):
    mates = {3: -20 + 14j, 4: -20 - 14j}
    in_between = -27 + 4j * side
    world = believing(-30, -28.7, mates=mates, rivals={9: in_between})
    assert -75 <= best_tackle(world).angle * side <= -30


def test_tactics_for_the_wings_set_a_marker_deeper_and_a_blocker_wider(believing):
    def places(**tactics):
        world = believing(-25 + 20j, -5 + 25j, rivals={9: -5 + 25.5j, 10: -15 + 22j}, number=7)
        for name, value in tactics.items():
            world.tactics[name] = value
        world.race.judged_at = -TOO_LATE
        follow_race(world, True)
        world.plan.marked, world.plan.mark_until = 10 + 10, world.steps + 1
        return marking_place(world), world.race.block_point

    usual_mark, usual_block = places()
    mark, block = places(wing_depth=0.1, dribbler_width=0.3)
    assert mark == pytest.approx(usual_mark - 2.2, abs=0.01)
    assert block.imag > usual_block.imag + 0.5


@pytest.mark.parametrize(("holder", "fouls"), [(2.4, True), (1.1, False), (9, False)])
def test_a_doubtful_tackle_is_a_foul_but_never_from_behind(believing, holder, fouls):
    assert best_tackle(believing(0j, 1.7, rivals={11: holder})).power == fouls


@pytest.mark.parametrize(
    ("mate", "called", "verb"),
    [(-30, 0j, Verb.CATCH), (-30, -1 + 0.5j, Verb.KICK), (-47.5 + 1j, 0j, Verb.KICK)],
    ids=["a rival's ball", "a mate's call", "a scramble"],
)
def test_the_goalie_catches_no_back_pass(believing, mate, called, verb):
    world = believing(-50, -49.1, -1 + 0.5j, mates={2: mate}, rivals={9: -47.5}, number=1)
    world.plan.mate_gap, world.ball.called_vel = world.mate_gap, called
    assert keep_goal(world).verb == verb


def test_a_tackler_tells_the_goalie_whose_ball_it_is(believing):
    tackler = believing(-44, -45.2, rivals={11: -46}, facing=180, number=2)
    best_tackle(tackler)
    tackler.steps, tackler.ball.vel = tackler.steps + 1, tackler.ball.called_vel
    tackler.ball.pos += tackler.ball.vel
    speak(tackler)
    goalie = believing(-50, tackler.ball.pos, tackler.ball.vel * 0.94, number=1)
    assert not is_as_called(goalie)
    listen(goalie, new(Percept, message=tackler.orders.message, speaker=2))
    assert is_as_called(goalie)


def test_the_coach_gives_forwards_the_fastest_types_and_no_type_twice():
    kinds, roles = new_array(PlayerType, PLAYER_TYPES), load_formation("4-3-3").roles
    kinds["dash_power_rate"][[0, 12, 5]] = 0.007, 0.0066, 0.0063
    given = {n: kind_of_rank(new(ServerParams), kinds, rank_of(roles, n)) for n in range(2, 12)}
    assert (given[9], given[10]) == (12, 5) and len({0, *given.values()}) == 11


@pytest.mark.parametrize(("by_mate", "verb"), [(False, Verb.CATCH), (True, Verb.TACKLE)])
def test_the_goalie_catches_a_shot_but_never_a_mate_s_ball(believing, by_mate, verb):
    world = believing(-50, -48.85, ball_vel=-2.5 + 1.2j, number=1)
    world.ball.called_vel = world.ball.vel * by_mate
    assert keep_goal(world).verb == verb
