"""Formation files, in our form and in other teams'."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, StrictFloat

from evoleven.agent.rules.pitch import (
    ROLES,
)
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.outside_formations.helios import read_helios_form
from evoleven.agent.team.outside_formations.text import read_text_form
from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.files import parse_json, read_text, validated
from evoleven.base.paths import user_path

FORMAT = "evoleven-formation"
VERSION = 1

BUILTIN_FORMATIONS = tuple(
    sorted(
        file.name[:-5]
        for file in files("evoleven.formations").iterdir()
        if file.name.endswith(".json")
    )
)

_Point = tuple[StrictFloat, StrictFloat]
_Word = Annotated[str, BeforeValidator(lambda w: w.strip().lower() if isinstance(w, str) else w)]


class _Sample(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ball: _Point
    players: list[_Point]


class _FormationFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal["evoleven-formation"]
    version: Literal[1]
    name: str
    roles: list[_Word]
    start: list[_Point]
    samples: list[_Sample]


def load_formation(source: str | Path | Formation) -> Formation:
    """A built-in formation by its name, or a file in our form, HELIOS base's or agent2d's."""
    if isinstance(source, Formation):
        return source
    if isinstance(source, str) and source in BUILTIN_FORMATIONS:
        return _builtin_formation(source)
    path = user_path(source)
    if isinstance(source, str) and not (path.suffix or path.parent.name or path.exists()):
        hint = suggestion(source, BUILTIN_FORMATIONS)
        raise EvolevenError(f"no formation or file is called {source!r}; {hint}")
    text = read_text(path)
    if text.lstrip().startswith(("{", "[")):
        return formation_from_json(parse_json(text, path), path)

    return read_text_form(text, path)


@cache
def _builtin_formation(name: str) -> Formation:
    return load_formation(Path(str(files("evoleven.formations") / f"{name}.json")))


def formation_from_json(data: Any, source: object) -> Formation:
    """The formation in parsed JSON, ours or HELIOS base's. Errors name `source`."""
    if not isinstance(data, dict):
        raise EvolevenError(f"{source}: a formation is a JSON object")
    if "method" in data:
        return read_helios_form(data, source)
    if isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise EvolevenError(f"{source}: version {data['version']} needs a newer Evoleven")
    content = validated(_FormationFile, data, source)
    try:
        return Formation(
            content.name,
            _roles(content.roles),
            tuple(complex(*place) for place in content.start),
            tuple(complex(*sample.ball) for sample in content.samples),
            tuple(tuple(complex(*p) for p in sample.players) for sample in content.samples),
        )
    except EvolevenError as error:
        raise EvolevenError(f"{source}: {error}") from None


def _roles(words: list[str]) -> tuple[int, ...]:
    if words[:1] != ["goalie"]:
        raise EvolevenError("roles: the first must be 'goalie'")
    for number, word in enumerate(words[1:], 2):
        if word not in ROLES:
            raise EvolevenError(f"roles: player {number} is {word!r}; {suggestion(word, ROLES)}")
    return (0, *(ROLES.index(word) for word in words[1:]))


def formation_to_json(formation: Formation) -> dict[str, Any]:
    def point(place: complex) -> list[float]:
        return [place.real, place.imag]

    return {
        "format": FORMAT,
        "version": VERSION,
        "name": formation.name,
        "roles": ["goalie", *(ROLES[role] for role in formation.roles[1:])],
        "start": [point(place) for place in formation.start],
        "samples": [
            {"ball": point(ball), "players": [point(place) for place in lineup]}
            for ball, lineup in zip(formation.balls, formation.lineups, strict=True)
        ],
    }
