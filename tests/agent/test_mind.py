"""The mind as plain Python: what it makes of a situation, and what each action does there."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoleven.agent.beliefs.crowd import offside_line, size_up_crowd
from evoleven.agent.mind.features import paper_cell
from evoleven.agent.mind.playbook import new_world
from evoleven.agent.mind.table import FEATURES, situations
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.physics import kick_awkwardness
from evoleven.agent.rules.vectors import exact_direction, unit
from evoleven.agent.sense.percept import MATE, RIVAL
from evoleven.agent.skills.goalie import keep_goal
from evoleven.agent.skills.kicking import drive, kick_out, kick_to, shoot
from evoleven.agent.skills.passing import pass_closest, pass_farthest
from evoleven.agent.skills.running import intercept, look_around, look_for_ball, meeting_point
from evoleven.agent.team.builtin import builtin_team


def believing(me, ball, ball_vel=0j, mates=(), rivals=(), facing=0.0, number=7):
    team = builtin_team("scripted")
    world = new_world(team.formation, team.settings, number)
    world.me.pos, world.me.facing = me, unit(facing)
    world.me.spare_stamina = 8000
    if ball is not None:
        world.ball.pos, world.ball.vel, world.ball.distance = ball, ball_vel, abs(ball - me)
        world.ball.known, world.ball.age, world.ball.kickable = True, 0, abs(ball - me) < 1
    others = [(MATE, place) for place in mates] + [(RIVAL, place) for place in rivals]
    for slot, (who, place) in enumerate(others):
        layer = world.others[slot % 2]
        layer.who[slot], layer.x[slot], layer.y[slot] = who, place.real, place.imag
    size_up_crowd(world)
    return world


def ball_velocity_after(world, command):
    assert command.verb == Verb.KICK
    offset = (world.ball.pos - world.me.pos) / world.me.facing
    rate = world.kind.kick_power_rate * (1 - kick_awkwardness(world.server, world.kind, offset))
    return world.ball.vel + world.me.facing * unit(command.angle) * command.power * rate


@pytest.mark.parametrize(
    ("world", "words"),
    [
        (believing(-30, -30.5, mates=[-25]), "yes yes own me own"),
        (believing(30, 0, mates=[3], rivals=[28, 5]), "no no rival mate middle"),
        (believing(0, 25, mates=[2], rivals=[-2, 24]), "no no middle rival rival"),
        (believing(-20, None), "no no own unknown middle"),
    ],
    ids=range(4),
)
def test_the_cell_is_the_situation_in_the_tables_order(world, words):
    assert " ".join(situations(FEATURES)[paper_cell(world, True)].values()) == words
    assert " ".join(situations(FEATURES[:4])[paper_cell(world, False)].values()) in words


def test_without_a_middle_band_places_are_halves():
    world = believing(1, -1.5)
    world.tuning.middle_width = 0
    situation = situations(FEATURES)[paper_cell(world, True)]
    assert (situation["place"], situation["ball"]) == ("rival", "own")


@pytest.mark.parametrize("action", [shoot, pass_closest, pass_farthest, kick_out, drive])
def test_a_kick_without_the_ball_does_not_become_something_smart(action):
    assert action(believing(0, 5, mates=[10])).verb == Verb.WAIT


def test_the_papers_two_fixed_actions():
    assert look_around(believing(0, 5))[::2] == (Verb.TURN, 15)
    assert look_for_ball(believing(0, None))[::2] == (Verb.TURN, 15)
    assert look_for_ball(believing(0, -5j))[::2] == (Verb.TURN, pytest.approx(-90, abs=0.01))


@given(st.floats(-180, 180), st.floats(-180, 180), st.complex_numbers(max_magnitude=0.4))
def test_a_kick_allows_for_the_balls_speed(facing, bearing, ball_vel):
    world = believing(0, 0.6 * unit(bearing), ball_vel, facing=facing)
    velocity = ball_velocity_after(world, kick_to(world, world.ball.pos + 6j, 0.5))
    assert velocity == pytest.approx(1j * (0.5 + 6 * 0.06), abs=1e-3)


def test_a_shot_goes_away_from_the_goalie_and_inside_the_post():
    world = believing(38, 38.5, rivals=[50 + 2j])
    velocity = ball_velocity_after(world, shoot(world))
    assert abs(velocity) > 2.5
    assert -7 < 14 * velocity.imag / velocity.real < -4


def test_passes_choose_by_distance_among_mates_who_are_onside():
    world = believing(10, 10.5, mates=[10 + 8j, 10 - 20j, 40], rivals=[25 + 25j, 50])
    assert offside_line(world) == 25
    assert exact_direction(ball_velocity_after(world, pass_closest(world))) == pytest.approx(
        93, abs=2
    )
    assert exact_direction(ball_velocity_after(world, pass_farthest(world))) == pytest.approx(
        -91, abs=2
    )


def test_an_interception_heads_for_where_the_ball_will_be():
    world = believing(0, 8 - 10j, 1.5j, facing=-51)
    point, cycles = meeting_point(world, 1.0)
    assert point == pytest.approx(8 - 10j + 1.5j * (1 - 0.94**cycles) / 0.06, abs=1e-4)
    assert cycles - 4 < abs(point) < cycles
    command = intercept(world)
    assert command.verb == Verb.TURN
    assert command.angle == pytest.approx(51 + exact_direction(point), abs=7)


def test_a_tired_player_keeps_the_stamina_that_protects_recovery():
    world = believing(0, 20)
    world.me.spare_stamina = 2500
    assert intercept(world)[:2] == (Verb.DASH, 0)


def test_the_goalie_catches_a_rivals_ball_but_kicks_a_mates():
    world = believing(-50, -49.2, -0.1, number=1)
    assert keep_goal(world).verb == Verb.CATCH
    world = believing(-50, -49.2, -0.1, number=1)
    world.ball.last_near_mate = True
    assert keep_goal(world).verb == Verb.KICK
