import pytest

from evoleven.agent.expert.race import judge_race
from evoleven.agent.expert.tracks import put, sum_up_tracks
from evoleven.agent.mind.playbook import new_world
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.vectors import unit
from evoleven.agent.team.builtin import builtin_team


@pytest.fixture(scope="session")
def believing():
    """An expert's world, for kernels run as plain Python. Players are given by their numbers."""

    def believing(me, ball, ball_vel=0j, mates=None, rivals=None, facing=0.0, number=7):
        team = builtin_team("expert")
        world = new_world(team.formation, team.settings, number, team.tactics)
        world.mode, world.steps = Mode.PLAY_ON, 100
        world.me.pos, world.me.facing, world.me.spare_stamina = me, unit(facing), 8000
        world.ball.pos, world.ball.vel, world.ball.distance = ball, ball_vel, abs(ball - me)
        world.ball.known, world.ball.age, world.ball.kickable = True, 0, abs(ball - me) < 1
        for other, place in ({number: me} | (mates or {})).items():
            put(world.insight.tracks, other - 1, place, 0.0)
        for other, place in (rivals or {}).items():
            put(world.insight.tracks, other + 10, place, 0.0)
        sum_up_tracks(world)
        judge_race(world)
        return world

    return believing
