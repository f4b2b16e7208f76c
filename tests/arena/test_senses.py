"""The embedded senses give a player what the server would, and nothing else."""

from types import SimpleNamespace

import numpy as np
import pytest

from evoleven.agent.beliefs.world import World
from evoleven.agent.mind.think import think
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.sense.percept import RIVAL_GOALIE, UNMARKED_ONE, Percept, Sightings
from evoleven.agent.sense.perception import look, new_senses, set_pitch
from evoleven.agent.team.team_file import builtin_team
from evoleven.arena.embedded.match import EmbeddedMatch
from evoleven.arena.embedded.snapshot import Snapshot
from evoleven.arena.engine.collisions import survey
from evoleven.arena.job import Fixture, Rules
from evoleven.arena.senses.percepts import looked_up_distance, sense
from evoleven.arena.senses.players import (
    Motion,
    note_motion,
    reported_distances,
    see_motion,
    see_players,
)
from evoleven.arena.senses.sight import DETAIL_SURE, MOVER_STEP, reported_distance
from evoleven.arena.serve.sights import dress, new_scenery, write_sights
from evoleven.arena.serve.text import Text
from evoleven.base.records import copy_records, new, new_array

pytestmark = pytest.mark.filterwarnings("ignore:overflow")  # the random numbers wrap on purpose


def test_the_fast_distances_are_the_servers():
    distances = np.exp(np.random.default_rng(0).uniform(np.log(0.3), np.log(120), 4000))
    exact = np.array([reported_distance(each, each, MOVER_STEP) for each in distances])
    in_lanes, _ = reported_distances((distances**2).astype(np.float32))
    looked_up = np.array([looked_up_distance(each**2) for each in distances])
    assert np.mean(abs(in_lanes - exact) < 0.01) > 0.98
    assert np.mean(abs(looked_up - exact) < 0.01) > 0.95
    blur = np.std(exact / distances)
    assert np.std(looked_up / distances) == pytest.approx(blur, rel=0.02)


def after(cycles):
    teams = builtin_team("champion"), builtin_team("expert")
    match = EmbeddedMatch(*teams, Fixture(cycles, True), Rules())
    match.play_on(new_array(Snapshot, cycles))
    return match


def embedded_percept(game, index):
    percept, motion = new(Percept), new(Motion)
    note_motion(game, motion)
    sense(game, index, True, percept)
    see_players(game, index, percept.others)
    see_motion(game, index, motion, percept.others)
    return percept


def served_percepts(games, goalie_number=1):
    sceneries, texts = new_scenery(), new_array(Text, PLAYERS)
    for index, (player, head) in enumerate(zip(games[0].players, sceneries[0].heads, strict=True)):
        team, number = "LR"[index // TEAM_SIZE], index % TEAM_SIZE + 1
        label = f'(p "{team}" {number}{" goalie" * (number == goalie_number)})'
        dress(sceneries[0], SimpleNamespace(index=index, team=team, label=label))
        head.version, head.synchronous, head.ticks_a_sight = 18, True, 1
        head.body, head.neck, head.face = player.body, player.neck, player.face
        head.view_angle = 60 * player.view_width
    write_sights(games, sceneries, texts, True)
    for index, text in enumerate(texts):
        box = new_senses("LR"[index // TEAM_SIZE])
        set_pitch(box[0], games[0].players[index].side, games[0].server.goal_width)
        box[0].percept.time = games[0].time
        assert look(text.letters[: text.length].tobytes(), box) == games[0].time
        yield box[0].percept


def everyone_in(others):
    """Whether a far number is read is chance, so this leaves numbers out."""
    slots = np.flatnonzero(others.numbered)
    numbered = [(int(slot >= TEAM_SIZE), complex(others.x[slot], others.y[slot])) for slot in slots]
    glimpsed = [(each.who, each.offset) for each in others.glimpses[: others.glimpse_count]]
    return [(who, offset) for who, offset in numbered + glimpsed if abs(offset) < 35]


def test_embedded_percepts_are_those_parsed_from_serve():
    agree = []
    for cycles in (150, 420, 777):
        games = after(cycles).state["game"].copy()
        for index, served in enumerate(served_percepts(games)):
            ours = embedded_percept(games[0], index)
            assert abs(ours.pos - served.pos) < 0.7 and abs(ours.face - served.face) < 0.02
            assert ours.saw_ball == served.saw_ball
            if ours.saw_ball:
                agree.append(abs(ours.ball_offset - served.ball_offset) < 0.01)
            if ours.saw_ball_move and served.saw_ball_move:
                agree.append(abs(ours.ball_velocity - served.ball_velocity) < 0.01)
            seen, told = everyone_in(ours.others), everyone_in(served.others)
            assert sorted(who for who, _ in seen) == sorted(who for who, _ in told)
            agree += [any(w == who and abs(o - at) < 0.01 for w, o in told) for who, at in seen]
            a, b = ours.others, served.others
            near = np.hypot(a.x + b.x, a.y + b.y) < DETAIL_SURE
            assert (a.numbered == b.numbered)[near].all()
            both = a.numbered * b.numbered > 0
            for name in ("x", "y", "vx", "vy", "down"):
                agree += list(abs(a[name] - b[name])[both] < 0.01)
                assert not a[name][a.numbered == 0].any()
            assert not ((a.body - b.body)[both] % 360).any()
    # The fast logarithm falls on the other side of a step now and then.
    assert len(agree) > 1000 and np.mean(agree) > 0.99


def test_numbers_fade_with_distance_and_glimpses_come_nearest_first():
    game = after(20).state[0].game
    places = {12: 0, 13: 10, 14: 45, 15: 30, 3: 34 + 1j, 9: 33 - 1j}
    for index in range(PLAYERS):
        game.players[index].pos = places.get(index, -40 + index * 1j)
    game.players[12].face = 1
    survey(game)
    seen, numbered = new(Sightings), []
    for _ in range(300):
        see_players(game, 12, seen)
        numbered.append(seen.numbered > 0)
        distances = [round(abs(each.offset), 1) for each in seen.glimpses[: seen.glimpse_count]]
        assert distances == sorted(distances)
    assert np.mean(numbered, axis=0)[[2, 3, 4, 5]] == pytest.approx([1, 0, 0.5, 0], abs=0.1)


def test_the_rival_goalie_is_known_by_the_servers_mark():
    games = after(20).state["game"].copy()
    players = games[0].players
    players[5].pos, players[5].face = 30, 1
    players[TEAM_SIZE].pos, players[TEAM_SIZE + 6].pos = 35, 45
    others = list(served_percepts(games, goalie_number=7))[5].others
    assert others.x[[RIVAL_GOALIE, UNMARKED_ONE]] == pytest.approx([15, 5], abs=0.8)
    assert not others.numbered[RIVAL_GOALIE + 6]


def could_sense(player, place):
    offset = (place - player.pos) / player.face
    return abs(offset) < 3.5 or abs(np.angle(offset, deg=True)) < 30 * player.view_width + 1


def test_moving_an_unseen_player_changes_no_belief():
    assert any([move_a_rival(cycles) for cycles in (200, 333, 650, 651, 900)])  # noqa: C419


def move_a_rival(cycles):
    """Whether some noticed, and others could not have."""
    still, moved = after(cycles), after(cycles)
    game = moved.state[0].game
    rival = game.players[TEAM_SIZE + 5]
    before, rival.pos, rival.vel, rival.body = rival.pos, rival.pos + 4j, 0.3, rival.body + 90
    survey(game)
    mates = list(enumerate(game.players[:TEAM_SIZE]))
    blind = [i for i, it in mates if not (could_sense(it, before) or could_sense(it, rival.pos))]
    for match in (still, moved):
        match.play_on(new_array(Snapshot, 1))
    worlds = [match.state[0].worlds for match in (still, moved)]
    same = [i for i in range(TEAM_SIZE) if worlds[0][i].tracks == worlds[1][i].tracks]
    for index in blind:
        assert worlds[0][index].tobytes() == worlds[1][index].tobytes()
    return blind and len(same) < TEAM_SIZE


def test_players_who_think_together_share_nothing():
    match = after(300)
    state, playbook = match.state[0], match.sides[0].playbook
    percepts, together, alone = (
        new_array(Percept, PLAYERS),
        *(new_array(World, PLAYERS) for _ in "ab"),
    )
    copy_records(percepts, state.percepts)
    copy_records(together, state.worlds)
    think(together, percepts, playbook, 2**TEAM_SIZE - 1)
    for index in range(TEAM_SIZE):
        copy_records(alone, new_array(World, PLAYERS))
        copy_records(alone[index : index + 1], state.worlds[index : index + 1])
        think(alone, percepts, playbook, 1 << index)
        assert alone[index].tobytes() == together[index].tobytes() != state.worlds[index].tobytes()
