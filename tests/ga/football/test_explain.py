import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evoleven
from evoleven.agent.extend.extension import UserModule
from evoleven.agent.mind.table import ACTION_NAMES, FEATURES, Action, Feature, situations
from evoleven.agent.team.team import Team, TeamSettings
from evoleven.ga.football.explain.explanation import rules_of, widened
from evoleven.ga.football.explain.games import Scores

SWARM = evoleven.load_team("swarm")
QUICK = {"half_time": 15, "games": 4, "workers": 1}


def fits(rule, situation):
    return all(situation[name] in values for name, values in rule.when.items())


@given(st.integers(0, 1000), st.integers(1, 9), st.sampled_from([0.1, 0.5, 1]))
def test_rules_agree_with_every_used_cell_in_any_order(seed, actions, density):
    random = np.random.default_rng(seed)
    team = Team("noise", (tuple(random.integers(actions, size=144).tolist()),))
    visits = random.integers(1, 999, (1, 144)) * (random.random(144) < density)
    rules = rules_of(team, visits)
    words = situations(FEATURES)
    for cell in np.flatnonzero(visits):
        given_actions = {rule.action for rule in rules if fits(rule, words[cell])}
        assert given_actions == {ACTION_NAMES[team.tables[0][cell]]}
    assert sorted(cell for rule in rules for cell in rule.cells) == np.flatnonzero(visits).tolist()
    shares = [rule.share for rule in rules]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(100)


def test_a_simple_table_gives_back_the_rules_that_made_it():
    rules = rules_of(SWARM, np.ones((1, 144), int))
    assert [(rule.when, rule.action, rule.share) for rule in rules] == [
        ({"kickable": ("yes",)}, "shoot", 50),
        ({"kickable": ("no",), "closest": ("me", "mate", "rival")}, "intercept", 37.5),
        ({"kickable": ("no",), "closest": ("unknown",)}, "look_for_ball", 12.5),
    ]


def test_teams_of_different_shapes_are_compared_situation_by_situation():
    wind, tired = Feature("wind", ("a", "b", "c")), Feature("tired", ("no", "yes"))
    random = np.random.default_rng(0)

    source = (
        "import evoleven\n@evoleven.feature('a', 'b', 'c')\ndef wind(world): return 0\n"
        "@evoleven.feature\ndef tired(world): return 0\n@evoleven.action\ndef lob(world): pass"
    )
    modules = (UserModule("mine.py", source),)

    def team(features, extra_action, count):
        tables = random.integers(10, size=(count, len(situations(features)))).tolist()
        actions = (*ACTION_NAMES, extra_action)
        return Team(
            "t", tuple(map(tuple, tables)), features=features, actions=actions, modules=modules
        )

    pair = team((*FEATURES[:4], wind, tired), "lob", 1), team((*FEATURES, tired, wind), "mark", 3)
    for original in pair:
        wide = widened(original, *pair)
        assert (wide.features, len(wide.tables)) == ((*FEATURES, wind, tired), 3)
        cells = {tuple(each.values()): n for n, each in enumerate(situations(original.features))}
        for cell, situation in enumerate(situations(wide.features)):
            own = cells[tuple(situation[feature.name] for feature in original.features)]
            assert wide.actions[wide.tables[-1][cell]] == original.actions[original.tables[-1][own]]


def test_changes_without_effect_seldom_look_real():
    random = np.random.default_rng(0)

    def scores(games):
        return Scores(random.poisson(2, games) - random.poisson(1, games), None)

    false_alarms = 0
    for _ in range(300):
        baseline = scores(144)
        gains = [scores(48).gain_over(baseline, 10) for _ in range(10)]
        false_alarms += any(gain.low > 0 or gain.high < 0 for gain in gains)
    assert 5 <= false_alarms <= 23  # 15 are expected


def test_breaking_a_vital_cell_is_measured_as_a_loss():
    def variant(name, change):
        table = tuple(change.get(action, action) for action in SWARM.tables[0][::3])
        # All of the pitch is the middle and nobody is nearby, so one cell has nearly every kick.
        settings = TeamSettings(middle_width=105, nearby=1)
        return Team(name, (table,), settings=settings, features=FEATURES[:4])

    shy = variant("shy", {Action.SHOOT: Action.LOOK_AROUND.value})
    statues = variant("statues", dict.fromkeys(Action, Action.LOOK_AROUND.value))
    result = evoleven.explain(
        variant("keen", {}), shy, opponent=statues, cells=1, games=6, workers=1
    )
    assert result.other.goal_difference.high < result.goal_difference.low
    assert result.other.head_to_head.low > 0
    [rule], [cell] = result.other.rules, result.effects
    assert rule.when == {"kickable": ("yes",)}
    assert (cell.action, cell.changed_to) == ("shoot", "look_around")
    assert cell.effect.high < 0
    assert "100.0%  shoot / look_around  always" in evoleven.explanation_as_text(result)


def test_a_team_does_not_differ_from_itself():
    result = evoleven.explain("swarm", SWARM, **QUICK)
    assert (result.other.rules, result.other.settings, result.effects) == ([], {}, [])


def test_each_role_gets_its_own_rules():
    team = replace(SWARM, tables=((Action.GO_BACK.value,) * 144, *SWARM.tables * 2))
    result = evoleven.explain(team, cells=0, **QUICK)
    assert {rule.action for rule in result.rules if rule.role == "defender"} == {"go_back"}
    assert "intercept" in {rule.action for rule in result.rules if rule.role == "forward"}
    assert 0 < result.unused_cells < result.cells == 3 * 144


def test_the_command_agrees_with_the_function_on_any_number_of_workers(cli):
    options = ("--half-time", 15, "--games", 4, "--cells", 2, "--workers", 2, "--json")
    printed = json.loads(cli("explain", "swarm", *options).stdout)
    result = evoleven.explain("swarm", cells=2, **QUICK)
    assert printed["rules"][0]["action"] == "intercept"
    assert [cell["effect"] for cell in printed["effects"]] == [
        vars(cell.effect) for cell in result.effects
    ]
    assert {cell.situation["kickable"] for cell in result.effects} == {"yes", "no"}


def test_teams_with_one_name_are_told_apart(tmp_path):
    namesake = replace(evoleven.load_team("random"), name="swarm")
    evoleven.save_team(namesake, tmp_path / "mine.json")
    result = evoleven.explain(tmp_path / "mine.json", SWARM, cells=0, **QUICK)
    names = result.name, result.other.name, result.opponent
    assert names == (str(tmp_path / "mine.json"), "swarm (other)", "scripted")


def test_one_module_needs_no_list_and_must_exist(tmp_path):
    with pytest.raises(evoleven.EvolevenError, match=r"absent\.py: No such file"):
        evoleven.explain("swarm", modules=str(tmp_path / "absent.py"), **QUICK)
