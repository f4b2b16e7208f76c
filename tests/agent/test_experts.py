"""Expert teams in files, in embedded matches, and over UDP."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import evoleven
from evoleven import EvolevenError
from evoleven.agent.beliefs.tactics import GENES
from evoleven.agent.extend.extension import load_extension
from evoleven.agent.team.team import Tactics
from evoleven.agent.team.team_file import EVOLVED, team_to_json


def saved(tmp_path, team, **changes):
    file = tmp_path / "team.json"
    evoleven.save_team(evoleven.load_team(team), file)
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))
    return file


@pytest.mark.parametrize("name", ["expert", "champion"])
def test_a_file_holds_every_gene_and_needs_no_module(tmp_path, name):
    file = saved(tmp_path, name)
    assert evoleven.load_team(file) == evoleven.load_team(name)
    assert list(json.loads(file.read_text())["tactics"]) == list(GENES)
    assert "modules" not in file.read_text()


@pytest.mark.parametrize("name", ["veteran", "champion"])
def test_an_evolved_teams_file_leaves_no_gene_to_its_default(name):
    assert json.loads((EVOLVED / f"{name}.json").read_text())["tactics"].keys() == GENES.keys()


@pytest.mark.parametrize("name", ["scripted", "champion"])
def test_a_keener_team_beats_its_double(name):
    team, keen = (evoleven.load_team(name).replace(settings={"keenness": it}) for it in (0, 1))
    assert evoleven.match(keen, team, games=30, workers=1).record.goal_difference_interval[0] > 0


@pytest.mark.parametrize(
    ("tactics", "words"),
    [({"roam": 99}, "tactics.roam"), ({"rome": 1}, "rome")],
)
def test_wrong_tactics_are_named(tmp_path, tactics, words):
    with pytest.raises(EvolevenError, match=rf"team\.json.*{words}"):
        evoleven.load_team(saved(tmp_path, "expert", tactics=tactics))


def test_any_table_gains_from_the_experts_skills(tmp_path):
    skilled = saved(tmp_path, "scripted", tactics={})
    record = evoleven.match(skilled, "scripted", games=20, workers=1).record
    assert record.losses == 0 and record.goal_difference_interval[0] > 1


def test_the_champion_beats_the_hand_written_settings_and_repeats_from_a_seed():
    series = evoleven.match("champion", "expert", games=10, workers=1)
    assert series.record.wins >= 8
    again = evoleven.match("champion", "expert", games=2, workers=1)
    assert [game.team for game in again.results] == [game.team for game in series.results[:2]]


@pytest.mark.parametrize("end", ["low", "high"])
def test_tactics_at_their_limits_still_play_a_match(end):
    tactics = Tactics(**{name: getattr(gene, end) for name, gene in GENES.items()})
    team = replace(evoleven.load_team("expert"), tactics=tactics)
    [game] = evoleven.match(team, "random", workers=1).results
    assert game.team.goals >= game.opponent.goals and 5 < game.team.ball_distance < 60


@pytest.mark.rcssserver
def test_on_rcssserver_the_coach_picks_types_and_the_champion_wins(tmp_path):
    series = evoleven.match("champion", "scripted", server="rcssserver", half_time=50, log=tmp_path)
    [game] = series.results
    assert game.team.goals > game.opponent.goals and game.server_errors == 0
    last_show = game.log.read_text().rpartition("(show ")[2]
    ours, theirs = (re.findall(rf"\(\({side} \d+\) (\d+)", last_show) for side in "lr")
    assert len(set(ours)) == 11 and ours[0] == "0" and ours != theirs


def test_a_users_module_may_share_the_experts_names_or_add_to_them(tmp_path):
    module = tmp_path / "mine.py"
    code = "import evoleven\n@evoleven.action\ndef {}(world): return evoleven.skills.wait()"
    module.write_text(code.format("mark"))
    champion = evoleven.load_team("champion")
    assert evoleven.load_team(saved(tmp_path, "champion"), [module]) == champion
    plain = evoleven.load_team("swarm").extended(load_extension([module]))
    assert evoleven.load_team(saved(tmp_path, plain, modules=[]), [module]) == plain
    module.write_text(code.format("rest"))
    richer = champion.extended(load_extension([module]))
    assert evoleven.load_team(saved(tmp_path, richer), [module]) == richer


def test_an_exported_expert_needs_no_module(tmp_path):
    evoleven.export_team("champion", tmp_path / "team")
    assert "--module" not in (tmp_path / "team" / "start").read_text()
    assert evoleven.load_team(tmp_path / "team" / "team.json") == evoleven.load_team("champion")


def test_a_plain_table_is_compared_with_the_richer_one():
    comparison = evoleven.explain("scripted", "champion", games=2, half_time=10, workers=1).other
    assert comparison.settings["expert skills"] == (False, True)


@pytest.mark.parametrize("sample", ["expert-v1.json", "keen-v2.json"])
def test_a_stored_expert_opens_whole(sample):
    file = Path(__file__).parent / "samples" / sample
    stored, team = json.loads(file.read_text()), evoleven.load_team(file)
    again = team_to_json(team)
    assert stored.pop("tactics").items() <= again.pop("tactics").items()
    assert again == stored | {"version": 2}


def test_only_a_team_that_needs_version_2_is_saved_as_it():
    plain = evoleven.load_team("scripted")
    stored, keen = map(team_to_json, (plain, plain.replace(settings={"keenness": 0.5})))
    assert (stored["version"], "keenness" in stored["settings"]) == (1, False)
    assert (keen["version"], keen["settings"]["keenness"]) == (2, 0.5)


def test_the_finer_actions_work_on_a_plain_budget(tmp_path):
    plain = saved(tmp_path, "expert", tactics=None)
    assert evoleven.match(plain, "random", half_time=100, workers=1).record.wins == 1


def test_a_forgotten_module_is_not_replaced_by_a_built_in_action_of_its_name(tmp_path):
    with pytest.raises(EvolevenError, match=r"needs 'mine\.py'"):
        evoleven.load_team(saved(tmp_path, "champion", modules=["mine.py"]))


def test_a_teams_parts_may_be_given_as_plain_data():
    scripted, expert = evoleven.load_team("scripted"), evoleven.load_team("expert")
    changed = replace(
        scripted, tactics={}, formation="4-3-3", settings={"nearby": 5}, tables=[[1] * 144]
    )
    assert (changed.tactics, changed.formation) == (expert.tactics, expert.formation)
    assert changed.settings.nearby == 5 and changed.tables == ((1,) * 144,)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"tactics": Tactics().model_copy(update={"roam": 99})}, "tactics: roam"),
        ({"tactics": 3}, "tactics"),
        ({"settings": {"nearby": float("nan")}}, "settings: nearby"),
        ({"formation": 433}, "formation"),
        ({"tables": [[0.5] * 144]}, "whole numbers"),
        ({"actions": (*evoleven.load_team("swarm").actions, "fly")}, "defines 'fly'"),
    ],
)
def test_no_team_exists_that_could_be_saved_and_not_loaded(change, words):
    with pytest.raises(EvolevenError, match=words):
        replace(evoleven.load_team("scripted"), **change)
