import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import evoleven
from evoleven import EvolevenError, skills
from evoleven.agent.extend.extension import UserModule, load_extension
from evoleven.agent.team import compiled
from evoleven.agent.team.compiled import hooks_for
from evoleven.arena.embedded.match import EmbeddedMatch
from evoleven.arena.job import Fixture, Rules

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPTED = evoleven.load_team("scripted")
HEAD = "import math, evoleven\nfrom evoleven import skills\n"
FEATURE = "@evoleven.feature\ndef mine(world):\n    "
ACTION = "@evoleven.action\ndef mine(world):\n    "


def extended(source):
    return SCRIPTED.extended(load_extension([UserModule("/home/agent.py", HEAD + source)]))


def new_world(team, number):
    return compiled.new_world(team.formation, team.settings, team.tactics, number)


def play(team):
    return EmbeddedMatch(team, SCRIPTED, Fixture(1, True), Rules(half_time=40)).play()


def test_an_extended_team_plays_as_before_until_its_table_uses_the_new_action():
    team = SCRIPTED.extended(load_extension([EXAMPLES / "feature_and_action.py"]))
    before, after = play(SCRIPTED), play(team)
    assert team.cells == 288 and after == before
    by_pressure = after.visits.reshape(3, 144, 2)
    assert np.array_equal(by_pressure.sum(axis=2), before.visits)
    assert 0 < by_pressure[..., 1].sum() < by_pressure[..., 0].sum()
    crossers = replace(team, tables=((team.actions.index("cross"),) * 288,))
    assert play(crossers).team.ball_distance != before.team.ball_distance


def test_a_team_carries_its_module_to_a_worker_that_has_no_such_file(tmp_path):
    module = tmp_path / "agent.py"
    module.write_text((EXAMPLES / "feature_and_action.py").read_text())
    team = SCRIPTED.extended(load_extension([module]))
    expected = play(team)
    module.unlink()
    worker = (
        "import pickle, sys; from evoleven.arena.embedded.match import *\n"
        "team, rival = pickle.load(sys.stdin.buffer)\n"
        "game = EmbeddedMatch(team, rival, Fixture(1, True), Rules(half_time=40))\n"
        "pickle.dump(game.play(), sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-P", "-c", worker],
        input=pickle.dumps((team, SCRIPTED)),
        capture_output=True,
        check=True,
    )
    assert np.array_equal(pickle.loads(done.stdout).visits, expected.visits)
    assert b"Compiling" not in done.stderr


def test_several_features_and_actions_keep_their_order():
    team = extended(
        "def share(world): return world.me.stamina / 1000\n"
        '@evoleven.feature("low", "mid", "high")\ndef energy(world): return int(share(world))\n'
        "@evoleven.feature\ndef striker(world): return world.number == 11\n"
        "@evoleven.action\ndef spin(world): return skills.turn(30)\n"
        "@evoleven.action\ndef jog(world): return skills.dash(len(skills.mates(world)) + 40)\n"
    )
    features, actions = hooks_for(team)
    world = new_world(team, 11)
    world.me.stamina = 2500
    assert features(world) == 2 * 2 + 1
    assert (actions(world, 0), actions(world, 1)) == (skills.turn(30), skills.dash(40))


def test_a_cached_hook_follows_a_change_outside_the_users_file(tmp_path):
    (tmp_path / "limits.py").write_text("import os\nSHIRT = int(os.environ['SHIRT'])\n")
    source = f"import limits\n{FEATURE}return world.number == limits.SHIRT"
    program = (
        f"import runpy; t = runpy.run_path({__file__!r}); team = t['extended']({source!r})\n"
        "print(t['hooks_for'](team)[0](t['new_world'](team, 4)))"
    )
    answers = [
        subprocess.check_output(
            [sys.executable, "-c", program], cwd=tmp_path, env=os.environ | {"SHIRT": shirt}
        )
        for shirt in "45"
    ]
    assert [int(answer) for answer in answers] == [1, 0]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def (", ":3: invalid syntax"),
        ("1 / 0", ":3: ZeroDivisionError"),
        ("", ": nothing is marked"),
        ("@evoleven.action\ndef mine(): pass", ":3: @action goes on a plain function with one"),
        ("@evoleven.action\ndef shoot(world): pass", ":3: action shoot: that name is taken"),
        ("@evoleven.feature('one')\ndef mine(world): pass", ":3: @feature takes two or more"),
        (FEATURE + "return world.me.stamnia > 3", ":5: .*did you mean world.me.stamina"),
        (FEATURE + "return tired(world)", ":5: .*'tired' is not defined"),
        (FEATURE + "return 'yes'", ":3: feature mine must return True, False .* returns str"),
        (FEATURE + "return 2", ":3: feature mine returned 2; .*player 3"),
        (FEATURE + "return math.nan", ":3: feature mine returned nan"),
        (FEATURE + "return world.scratch[99] > 1", ":5: in mine: IndexError"),
        (ACTION + "return skills.shot(world)", ":5: .*did you mean 'shoot'"),
        (ACTION + "skills.wait()", ":3: action mine must return a command, but returns nothing"),
        (ACTION + "return skills.dash(math.nan)", ":3: action mine returned a command with NaN"),
        (ACTION + "if world.number == 2: return skills.wait()", ":3: action mine returned None"),
    ],
)
def test_a_mistake_gets_one_line_about_the_users_function(source, message):
    with pytest.raises(EvolevenError) as raised:
        team = extended(source)
        features, actions = hooks_for(team)
        if features:
            features(new_world(team, 3))
        if actions:
            actions(new_world(team, 3), 0)
    from_a_worker = pickle.loads(pickle.dumps(raised.value))
    assert raised.match(f"^/home/agent.py{message}")
    assert str(from_a_worker) == str(raised.value) and "\n" not in str(raised.value)


def test_a_bad_value_stops_a_match():
    with pytest.raises(EvolevenError, match=r"feature mine returned -1; .*cycle \d\d"):
        play(extended(FEATURE + "return -1 if world.time > 20 else 0"))


def test_a_file_needs_its_module_and_takes_only_that_one(tmp_path):
    modules = [EXAMPLES / "own_fitness.py", EXAMPLES / "feature_and_action.py"]
    team = SCRIPTED.extended(load_extension(modules))
    evoleven.save_team(team, tmp_path / "team.json")
    assert [Path(module.path).name for module in team.modules] == ["feature_and_action.py"]
    assert evoleven.load_team(tmp_path / "team.json", modules) == team
    with pytest.raises(EvolevenError, match=r"needs 'feature_and_action\.py'"):
        evoleven.load_team(tmp_path / "team.json")


def test_the_example_fitness_scores_a_game():
    fitness = pickle.loads(pickle.dumps(load_extension([EXAMPLES / "own_fitness.py"]).fitness))
    game = play(SCRIPTED)
    game = replace(
        game,
        team=game.team._replace(goals=4, in_rival_half=50.0),
        opponent=game.opponent._replace(goals=1),
    )
    assert fitness(game) == 1.5
    with pytest.raises(EvolevenError, match=r"own_fitness\.py:\d+: in tight_defence: Attribute"):
        fitness(None)
