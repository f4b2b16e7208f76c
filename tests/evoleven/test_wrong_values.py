"""Whatever one value of a user's file is changed to, the file loads or gets a one-line error."""

import json
from copy import deepcopy

import pytest

import evoleven
from evoleven.agent.team.formation_file import formation_to_json
from evoleven.agent.team.team_file import team_to_json
from evoleven.deadend.learn.online import Adaptation
from evoleven.ga.football.evolve.request import evolve_settings
from evoleven.ga.football.evolve.settings import EvolveSettings
from evoleven.ga.settings import load_settings

JUNK = [None, True, -1, 0, 10**400, 1e308, float("nan"), "", "a\0\n", [], [[]], {}, {"": None}]


def from_file(load):
    def read(content, path):
        path.write_text(json.dumps(content))
        load(path)

    return read


KINDS = {
    "team": (team_to_json(evoleven.load_team("scripted")), from_file(evoleven.load_team)),
    "formation": (
        formation_to_json(evoleven.load_formation("4-4-2")),
        from_file(evoleven.load_formation),
    ),
    "dogs": (
        evoleven.deadend.Dogs(genomes=[[0.5] * 47]).model_dump(mode="json"),
        from_file(evoleven.deadend.load_dogs),
    ),
    "evolution": (
        EvolveSettings(team={"nearby": 5}).model_dump(mode="json"),
        lambda content, _: evolve_settings(content, None, {}),
    ),
    "adaptation": (
        Adaptation().model_dump(mode="json"),
        lambda content, _: load_settings(Adaptation, content),
    ),
}


def changed(value):
    """Copies with junk in one place. Of a list or a team's table, the first entry will do."""
    keys = list(value) if isinstance(value, dict) else [0] if isinstance(value, list) else []
    for key in keys[: 1 if len(keys) > 100 else None] if value else ():
        for other in [*JUNK, *changed(value[key])]:
            copy = deepcopy(value)
            copy[key] = other
            yield copy


@pytest.mark.parametrize("kind", KINDS)
def test_junk_in_any_place_is_taken_or_refused_in_one_line(kind, tmp_path):
    sound, read = KINDS[kind]
    read(sound, tmp_path / "file.json")
    errors = []
    for content in changed(sound):
        try:
            read(content, tmp_path / "file.json")
        except evoleven.EvolevenError as error:
            errors.append(str(error))
    assert len(errors) > 50
    assert [error for error in errors if not error.isprintable()] == []
