"""The embedded senses, as plain Python, against the server's exact rules."""

import numpy as np
import pytest

from evoleven.agent.sense.percept import EMPTY, MATE, NARROW, RIVAL, STRANGER, Sightings
from evoleven.arena.engine.collisions import survey
from evoleven.arena.engine.squad import join, set_up
from evoleven.arena.engine.state import GameState
from evoleven.arena.senses.percepts import looked_up_distance, reported_distances, see_players
from evoleven.arena.senses.sight import MOVER_STEP, reported_distance
from evoleven.base.records import new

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


def test_a_sight_holds_the_cone_and_what_is_felt_and_loses_far_numbers():
    game = new(GameState)
    set_up(game)
    places = {12: 0, 13: 10, 14: 45, 15: 30, 16: -10, 17: 10 + 7j, 2: 5 - 2j, 3: -2}
    for index, place in places.items():
        join(game, index, False)
        game.players[index].pos = place
    game.players[12].view_width = NARROW
    survey(game)
    seen, numbered = new(Sightings), []
    for _ in range(300):
        see_players(game, 12, seen)
        numbered.append(seen.numbered > 0)
    who = {slot: who for slot, who in enumerate(seen.who) if who != EMPTY}
    assert who == {2: MATE, 3: MATE, 4: MATE, 13: RIVAL, 14: STRANGER}
    assert np.mean(numbered, axis=0)[[2, 3, 4, 13, 14]] == pytest.approx([1, 0, 0.5, 1, 0], abs=0.1)
    assert complex(seen.x[13], seen.y[13]) == pytest.approx(5.5 * (5 - 2j) / abs(5 - 2j), abs=0.05)
