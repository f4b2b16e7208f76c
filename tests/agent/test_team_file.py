import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoleven import EvolevenError, Team, load_team, save_team
from evoleven.agent.mind.table import FEATURES, Action
from evoleven.agent.team.formation_file import formation_to_json, load_formation
from evoleven.agent.team.team import TeamSettings
from evoleven.agent.team.team_file import team_from_json, team_to_json

SCRIPTED = load_team("scripted")
FIRST_CELL = "advantage=yes kickable=no place=own closest=me ball=own"


def test_a_stored_file_of_version_1_opens():
    team = load_team(Path(__file__).parent / "samples" / "team-v1.json")
    assert (team.name, team.features) == ("Stored 48", FEATURES[:4])
    assert team.tables == (tuple(cell % 9 for cell in range(48)),)


@given(name=st.text() | st.text('[]{}",\n 1'), roles=st.sampled_from([1, 3]), random=st.randoms())
def test_a_team_survives_its_file(tmp_path_factory, name, roles, random):
    tables = tuple(tuple(random.choices(range(9), k=48)) for _ in range(roles))
    formation = replace(load_formation("4-3-3"), name=name)
    team = Team(name, tables, formation, TeamSettings(nearby=7.25), FEATURES[:4])
    path = tmp_path_factory.getbasetemp() / "team.json"
    save_team(team, path)
    assert load_team(path) == team


def test_a_changed_formation_under_a_built_in_name_is_written_whole():
    team = replace(SCRIPTED, formation=replace(load_formation("4-3-3"), name="4-4-2"))
    assert team_from_json(team_to_json(team), "file") == team


def test_a_file_as_a_person_saves_it(tmp_path):
    data = team_to_json(SCRIPTED)
    del data["table"][FIRST_CELL], data["settings"]
    data["table"]["Ball = own, closest=ME, place=own,  kickable=no advantage=yes"] = "Kick Out"
    data |= {"name": "Atlético", "formation": "mine.json"}
    (tmp_path / "mine.json").write_text(json.dumps(formation_to_json(load_formation("3-5-2"))))
    text = json.dumps(data, indent=1, sort_keys=True, ensure_ascii=False)
    (tmp_path / "team.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert load_team(tmp_path / "team.json") == Team(
        "Atlético", ((Action.KICK_OUT, *SCRIPTED.tables[0][1:]),), load_formation("3-5-2")
    )


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda d: d["table"].update({FIRST_CELL: "shot"}), "ball=own'.*did you mean 'shoot'"),
        (lambda d: d["table"].pop(FIRST_CELL), f"'{FIRST_CELL}' is missing"),
        (lambda d: d["table"].update({FIRST_CELL.upper(): "shoot"}), "appears twice"),
        (lambda d: d["table"].update({"place=onw": "shoot"}), "did you mean 'place=own'"),
        (lambda d: d["table"].update({"place=own": "shoot"}), "one value to each of"),
        (lambda d: d.update(tables={"forward": d.pop("table")}), "defender, midfielder, forward"),
        (lambda d: d.update(version=3), "upgrade"),
        (lambda d: d.pop("format"), "not a team file"),
        (lambda d: d.update(formation="4-4-3"), "formation.*did you mean"),
        (lambda d: d["settings"].update(nearby=float("nan")), "settings.nearby"),
        (lambda d: d["features"].update(ball=["rival", "own", "middle"]), "ball has the values"),
        (lambda d: d["features"].update(Ball=["own", "rival", "middle"]), "named twice"),
        (lambda d: d.update(extra_actions=["shoot"]), "named twice"),
        (lambda d: d.update(modules=["x.py"], extra_actions=["lob"]), "needs 'x.py'.*--module"),
    ],
)
def test_a_wrong_file_gets_the_place_and_the_cause(edit, message):
    data = team_to_json(SCRIPTED)
    edit(data)
    with pytest.raises(EvolevenError, match=f"^team.json: .*{message}"):
        team_from_json(data, "team.json")


def test_loading_does_not_run_the_module_that_a_file_names(tmp_path):
    (tmp_path / "x.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    data = team_to_json(SCRIPTED) | {"modules": [str(tmp_path / "x.py")], "extra_actions": ["lob"]}
    with pytest.raises(EvolevenError, match="--module"):
        team_from_json(data, tmp_path / "team.json")
    assert not (tmp_path / "ran").exists()


def test_a_misspelt_built_in_gets_a_suggestion():
    with pytest.raises(EvolevenError, match="did you mean 'scripted'"):
        load_team("Scripted")
