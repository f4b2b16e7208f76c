"""The mind as plain Python: what it makes of a situation, and what each action does there."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoleven import skills
from evoleven.agent.beliefs.world import CLEARANCE, DRIBBLE, HOLD, PASS, SHOT
from evoleven.agent.mind.features import built_in_cell
from evoleven.agent.mind.table import FEATURES, situations
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.physics import kick_awkwardness
from evoleven.agent.rules.vectors import exact_direction, unit


def ball_velocity_after(world, command):
    assert command.verb == Verb.KICK
    offset = (world.ball.pos - world.me.pos) / world.me.facing
    rate = world.kind.kick_power_rate * (1 - kick_awkwardness(world.server, world.kind, offset))
    return world.ball.vel + world.me.facing * unit(command.angle) * command.power * rate


SURROUNDED = {2: -28.6 + 0.6j, 3: -31.4 + 0.6j, 4: -30 - 1.4j}


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        ({"me": -30, "ball": -29.5, "rivals": {2: -22, 3: -23 + 4j}}, "yes yes own me own"),
        ({"me": -30, "ball": -29.5, "rivals": SURROUNDED}, "no yes own me own"),
        ({"me": 30, "ball": 0, "mates": {6: 3}, "rivals": {2: 28}}, "no no rival mate middle"),
        ({"me": 0, "ball": 25, "mates": {6: 22}, "rivals": {2: 24.5}}, "no no middle rival rival"),
        ({"me": -20, "ball": None, "mates": {6: -15}}, "yes no own unknown middle"),
        # The mate is nearer, but the ball is rolling away from them.
        ({"me": 0, "ball": 8, "ball_vel": -2, "mates": {6: 12}}, "no no middle me middle"),
    ],
)
def test_the_cell_is_the_situation_in_the_tables_order(believing, scene, words):
    world = believing(**scene)
    assert " ".join(situations(FEATURES)[built_in_cell(world, True, False)].values()) == words
    assert " ".join(situations(FEATURES[:4])[built_in_cell(world, False, False)].values()) in words


def test_without_a_middle_band_places_are_halves(believing):
    world = believing(1, -1.5, middle_width=0)
    situation = situations(FEATURES)[built_in_cell(world, True, False)]
    assert (situation["place"], situation["ball"]) == ("rival", "own")


KINDS = {
    skills.shoot: SHOT,
    skills.pass_closest: PASS,
    skills.pass_farthest: PASS,
    skills.kick_out: CLEARANCE,
    skills.drive: DRIBBLE,
}


@pytest.mark.parametrize("action", [*KINDS, skills.best_play])
def test_a_kick_without_the_ball_does_not_become_something_smart(believing, action):
    assert action(believing(0, 5, mates={9: 10})).verb == Verb.WAIT


def places(x, y):
    return st.builds(complex, st.floats(-x, x), st.floats(-y, y))


@settings(max_examples=12)
@given(places(45, 25), st.lists(places(15, 15), min_size=6, max_size=6), st.sampled_from([*KINDS]))
def test_an_action_makes_its_own_kind_of_kick_or_keeps_the_ball(believing, me, others, action):
    mates = {number: me + offset for number, offset in zip((8, 9, 10), others, strict=False)}
    rivals = {number: me + offset for number, offset in zip((2, 3, 4), others[3:], strict=True)}
    world = believing(me, me + 0.6, mates=mates, rivals=rivals)
    action(world)
    assert world.plan.played in (KINDS[action], DRIBBLE, HOLD)


def test_shoot_keeps_the_ball_far_from_goal_even_with_a_mate_wide_open(believing):
    world = believing(0, 0.6, mates={9: 20}, rivals={2: 30 + 20j, 3: -3})
    skills.shoot(world)
    assert world.plan.played == DRIBBLE


def test_the_papers_two_fixed_actions(believing):
    assert skills.look_around(believing(0, 5))[::2] == (Verb.TURN, 15)
    assert skills.look_for_ball(believing(0, None))[::2] == (Verb.TURN, 15)
    assert skills.look_for_ball(believing(0, -5j))[::2] == (Verb.TURN, pytest.approx(-90, abs=0.01))


@settings(max_examples=15)
@given(st.floats(-180, 180), st.floats(-180, 180), st.complex_numbers(max_magnitude=0.4))
def test_a_kick_allows_for_the_balls_speed(believing, facing, bearing, ball_vel):
    world = believing(0, 0.6 * unit(bearing), ball_vel, facing=facing)
    velocity = ball_velocity_after(world, skills.kick_to(world, world.ball.pos + 6j, 0.5))
    assert velocity == pytest.approx(1j * (0.5 + 6 * 0.06), abs=1e-3)


def test_a_shot_goes_away_from_the_goalie_and_inside_the_post(believing):
    world = believing(38, 38.5, rivals={1: 50 + 2j})
    velocity = ball_velocity_after(world, skills.shoot(world))
    assert abs(velocity) > 2.5
    assert -7 < 14 * velocity.imag / velocity.real < -3


def test_passes_choose_by_distance_among_mates_who_are_onside(believing):
    for action, number in (skills.pass_closest, 8), (skills.pass_farthest, 9):
        world = believing(
            10, 10.5, mates={8: 16 + 9j, 9: 20 - 18j, 10: 45}, rivals={1: 50, 2: 35 + 25j, 3: 15}
        )
        world.tactics.pass_sacrifice = 1
        action(world)
        assert skills.offside_line(world) == 35
        assert (world.plan.played, world.options[PASS].receiver) == (PASS, number - 1)


def test_every_setting_changes_play_at_either_budget(believing):
    def pass_speed(**settings):
        world = believing(0, 0.6, mates={9: 12 + 3j}, rivals={2: 30 + 30j}, **settings)
        world.budget.pass_headings = 0
        skills.pass_to(world, 12 + 3j)
        return abs(world.options[PASS].velocity)

    def jog(**settings):
        world = believing(0, 30, **settings)
        world.me.spare_stamina = 6000
        return skills.take_position(world, 20).power

    assert pass_speed(pass_arrival_speed=0.5) < pass_speed(pass_arrival_speed=1.5)
    short, long = (believing(0, 0.6, drive_cycles=n).options[DRIBBLE].cycles for n in (1, 6))
    assert short < long
    assert jog(stamina_floor=7000) < jog(stamina_floor=3000)
    near, far = (believing(0, 30, mates={9: 15}, nearby=n).mates_ahead for n in (10, 20))
    assert (near, far) == (0, 1)


def test_an_interception_heads_for_where_the_ball_will_be(believing):
    world = believing(0, 3 - 4j, 1.0j, facing=-150)
    command = skills.intercept(world)
    meeting = 3 - 4j + 1j * (1 - 0.94**world.race.mine) / 0.06
    assert world.race.mine - 3 < abs(meeting) < world.race.mine + 1
    heading = world.me.facing * unit(command.angle)
    assert exact_direction(heading) == pytest.approx(exact_direction(meeting), abs=15)


def test_a_tired_player_keeps_the_stamina_that_protects_recovery(believing):
    world = believing(0, 20)
    world.me.spare_stamina = 2500
    assert skills.go_to(world, 20)[:2] == (Verb.DASH, 0)
