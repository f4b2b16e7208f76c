"""Functions that come without a file, and all that they may read and do."""

import json
import multiprocessing
import re
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import evoleven
from evoleven import Evaluator, EvolevenError, skills
from evoleven.agent.extend.mistakes import FIELDS
from evoleven.agent.extend.params import with_params
from evoleven.agent.team.compiled import hooks_for
from evoleven.arena.embedded.match import EmbeddedMatch
from evoleven.arena.embedded.snapshot import Snapshot
from evoleven.arena.job import Fixture, Rules
from evoleven.base.records import new_array

SCRIPTED = evoleven.load_team("scripted")
LAYERS = (2, 2, 1)
SIZE = skills.network_size(LAYERS)


def steered():
    @evoleven.action
    def steer(world):
        offset = world.ball.pos - world.me.pos
        outputs = skills.network(world.params, LAYERS, (offset.real, world.ball.known))
        return skills.dash(outputs[0])

    return steer


def runners(power):
    return SCRIPTED.using(go_back=steered()).replace(params=[0] * (SIZE - 1) + [power])


def test_new_params_play_differently_with_no_new_compile(monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none: "spawn")
    teams = [runners(0), runners(100), runners(0)]
    assert teams[0] == teams[2] != teams[1]
    assert len({hooks_for(team)[1] for team in teams}) == 1
    played = []
    for workers in 1, 2:
        with Evaluator(workers) as evaluator:
            played.append(evaluator.play(teams, "random", half_time=10).places[:, 0, 1:5, 0])
    still, running, again = played[0]
    assert np.array_equal(*played) and np.array_equal(still, again)
    assert still[0] == pytest.approx(-22) and running[0] > -20


def test_too_few_params_are_blamed_on_the_users_line():
    with pytest.raises(EvolevenError, match=r"functions\.py:\d+: in steer: .*too few weights"):
        evoleven.match(runners(0).replace(params=[1]), "random", half_time=5)


def test_the_network_computes_what_numpy_does():
    weights, inputs = np.random.default_rng(1).normal(size=SIZE), [0.3, -2]
    hidden = np.tanh(weights[:6].reshape(2, 3) @ [*inputs, 1])
    assert skills.network(weights, LAYERS, inputs) == pytest.approx(weights[6:] @ [*hidden, 1])


def test_params_are_saved_exactly_and_only_they_need_the_new_format(tmp_path):
    team = SCRIPTED.replace(params=np.random.default_rng(1).normal(size=100_000))
    for each, version in (team, 2), (SCRIPTED, 1):
        evoleven.save_team(each, file := tmp_path / "team.json")
        assert evoleven.load_team(file) == each
        assert json.loads(file.read_text())["version"] == version
    stored = evoleven.load_team(Path(__file__).with_name("team_v2.json"))
    assert stored == SCRIPTED.replace(params=[0.25, -3])


def test_a_function_keeps_the_values_that_it_was_given_with():
    def tall(limit):
        @evoleven.feature
        def is_tall(world):
            return world.number > limit

        return SCRIPTED.using(is_tall)

    assert tall(3) == tall(3) != tall(4)


@evoleven.feature
def is_keen(world):
    return world.params[0] > 0


def test_a_global_with_the_name_of_a_field_is_no_part_of_a_function(monkeypatch):
    before = SCRIPTED.using(is_keen)
    monkeypatch.setitem(globals(), "params", [1, 2])
    assert SCRIPTED.using(is_keen) == before


def unmarked(world):
    return skills.wait()


def unsendable():
    lock = threading.Lock()

    @evoleven.action
    def guarded(world):
        return lock

    return guarded


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SCRIPTED.using(shoot=unmarked), "function unmarked is not marked"),
        (lambda: SCRIPTED.using(shoot=unsendable()), "action guarded cannot be sent"),
        (lambda: SCRIPTED.using(shot="drive"), "did you mean 'shoot'"),
        (lambda: SCRIPTED.using(look_around="drive"), "no cell of scripted has look_around"),
        (lambda: SCRIPTED.replace(param=[1]), "did you mean 'params'"),
        (lambda: SCRIPTED.replace(params=[1, np.inf]), r"params\[1\] is inf"),
        (lambda: SCRIPTED.replace(params=np.zeros(100_001)), "limit is 100,000"),
        (lambda: SCRIPTED.replace(params=[[1], [2, 3]]), "flat list"),
        (lambda: evoleven.save_team(evoleven.load_team(unmarked), "x"), "plain Python"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(EvolevenError, match=message):
        call()


def test_a_plain_player_plays_embedded_and_knows_the_score_and_the_others(tmp_path):
    scores, misses, firsts = {}, [], set()

    def player(world):
        scores[world.time] = [world.goals_for, world.goals_against]
        assert skills.mate(world, world.number).pos == world.me.pos
        if (goalie := skills.mate(world, 1)).known:
            misses.append(abs(goalie.pos + 50))
        firsts.add(skills.first_rival(world).number)
        if skills.weigh_options(world) >= 0 and world.options[skills.SHOT].chance > 0.3:
            return skills.play_option(world, skills.SHOT)
        if world.ball.kickable:
            return skills.drive(world)
        return skills.intercept(world) if world.race.chasing else skills.go_back(world)

    [result] = evoleven.match(player, "random", half_time=50, seed=2, log=tmp_path).results
    log = evoleven.read_log(result.log)
    logged = dict(zip(log.time.tolist(), log.score.tolist(), strict=True))
    assert (
        all(logged[time] == score for time, score in scores.items()) and [1, 0] in scores.values()
    )
    assert np.median(misses) < 5 and len(firsts) > 3 and firsts <= set(range(13))


@pytest.mark.parametrize("tactics", [None, {}], ids=["plain", "expert"])
def test_mates_hear_a_players_own_words_and_heed_whom_they_are_told(tactics):
    heard = set()

    def player(world):
        skills.heed(world, 7 if world.number % 2 else 8)
        if world.number in (7, 8):
            skills.say(world, int(world.params[0]) + world.number)
        elif world.time > 3 and world.words.heard_at == world.time:
            heard.add((world.number, world.words.speaker, world.words.heard - 2**55))
        return skills.wait()

    team = evoleven.load_team(player).replace(params=[2**55], tactics=tactics)
    evoleven.match("random", team, half_time=3)
    assert heard == {(n, 8 - n % 2, 8 - n % 2) for n in (2, 3, 4, 5, 6, 9, 10, 11)}


def test_compiled_functions_know_what_plain_ones_do():
    @evoleven.action
    def gossip(world):
        other, first = skills.mate(world, world.number % 11 + 1), skills.first_rival(world)
        skills.say(world, first.number + skills.first_mate(world).number)
        skills.heed(world, other.number)
        news = world.words.heard + world.race.rival + world.goals_against + world.params[0]
        if skills.rival(world, 1).known and other.age > 3:
            return skills.turn(news + (other.vel + other.facing).real)
        return skills.dash(news + first.pos.real)

    team = SCRIPTED.using(go_back=gossip).replace(tactics={}, params=[20])
    match = EmbeddedMatch(team, SCRIPTED, Fixture(1, True), Rules(half_time=10))
    match.play_on(new_array(Snapshot, 80))
    worlds = with_params(match.state["worlds"][0])[1:11]
    assert any(world.words.heard for world in worlds)
    for world in worlds:
        assert hooks_for(team)[1](match.state["worlds"][0, world.number - 1], 0) == pytest.approx(
            gossip(world), abs=1e-4
        )


def test_a_function_that_evolve_was_not_given_is_mentioned(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys.modules["__main__"], "steer", steered(), raising=False)
    tiny = {"population": 2, "offspring": 1, "generations": 0, "half_time": 1, "test_games": 2}
    evoleven.evolve(tmp_path, workers=1, report=False, **tiny)
    assert "so not steer" in capsys.readouterr().err


def test_hints_name_only_fields_that_the_manual_describes():
    manual = (Path(__file__).parents[2] / "docs/guides/adding-your-own-code.md").read_text()
    for part, names in FIELDS.items():
        prefix = f"{part}.".removeprefix("world.")
        for name in names.split() if prefix not in ("kind.", "server.") else ():
            assert re.search(rf"`{re.escape(prefix + name)}[`.[]", manual), prefix + name
