import numpy as np
import pytest

from evoleven.agent.beliefs.tracks import is_slot, put_where, sum_up_tracks
from evoleven.agent.beliefs.world import equip
from evoleven.agent.mind.race import follow_race
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.params import PlayerType, ServerParams
from evoleven.agent.rules.vectors import unit
from evoleven.agent.skills.on_ball import weigh_own_plays
from evoleven.agent.team.compiled import new_world
from evoleven.agent.team.team_file import builtin_team
from evoleven.base.records import new


@pytest.fixture(scope="session", params=["expert", "scripted"], ids=["expert", "plain"])
def believing(request):
    """A player's world, for kernels run as plain Python. Others are given by their numbers."""

    def believing(me, ball, ball_vel=0j, mates=None, rivals=None, facing=0.0, number=7, **settings):
        team = builtin_team(request.param)
        settings = team.settings.model_copy(update=settings)
        world = new_world(team.formation, settings, team.tactics, number)
        equip(world, new(ServerParams), new(PlayerType))
        world.mode, world.steps = Mode.PLAY_ON, 100
        world.me.pos, world.me.facing, world.me.spare_stamina = me, unit(facing), 8000
        if ball is not None:
            world.ball.pos, world.ball.vel, world.ball.distance = ball, ball_vel, abs(ball - me)
            world.ball.known, world.ball.age, world.ball.kickable = True, 0, abs(ball - me) < 1
        for other, place in ({number: me} | (mates or {})).items():
            put_where(world.tracks, is_slot(other - 1), complex(place), np.float32(0))
        for other, place in (rivals or {}).items():
            put_where(world.tracks, is_slot(other + 10), complex(place), np.float32(0))
        sum_up_tracks(world)
        follow_race(world, True)
        if world.ball.kickable:
            weigh_own_plays(world)
        return world

    return believing
