"""Formations: where each player starts, and where they belong for each place of the ball."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, StrictFloat

from evoleven.agent.rules.pitch import (
    HALF_LENGTH,
    HALF_WIDTH,
    MAX_SAMPLES,
    PITCH_MARGIN,
    ROLES,
    TEAM_SIZE,
)
from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.files import parse_json, read_text, validated
from evoleven.base.paths import user_path

FORMAT = "evoleven-formation"
VERSION = 1
MIN_SAMPLE_GAP = 0.001  # metres

BUILTIN_FORMATIONS = tuple(
    sorted(
        file.name[:-5]
        for file in files("evoleven.formations").iterdir()
        if file.name.endswith(".json")
    )
)

Lineup = tuple[complex, ...]


@dataclass(frozen=True)
class Formation:
    """Places are in the team's frame, own goal at -x. Player 1 is the goalie."""

    name: str
    roles: tuple[int, ...]  # for each player, an index into ROLES; the goalie's is not used
    start: Lineup  # at kick-offs
    balls: tuple[complex, ...]  # the sample places of the ball
    lineups: tuple[Lineup, ...]  # one for each of those

    def __post_init__(self) -> None:
        # Compiled code checks no bounds, so no formation may exist that would send it astray.
        if len(self.roles) != TEAM_SIZE or not set(self.roles) <= set(range(len(ROLES))):
            raise EvolevenError(f"roles: each of the {TEAM_SIZE} players needs one")
        if not 1 <= len(self.balls) <= MAX_SAMPLES:
            raise EvolevenError(f"{len(self.balls)} samples; a formation has 1 to {MAX_SAMPLES}")
        if len(self.lineups) != len(self.balls):
            raise EvolevenError("each sample needs a place for the ball and places for the players")
        _check_lineup(self.start, "start")
        for number, place in enumerate(self.start, 1):
            if place.real > 0:
                raise EvolevenError(f"start: player {number} is in the rival half (x is above 0)")
        for index, (ball, lineup) in enumerate(zip(self.balls, self.lineups, strict=True)):
            _check_place(ball, f"sample {index}: the ball")
            _check_lineup(lineup, f"sample {index}")
        for (first, one), (second, other) in combinations(enumerate(self.balls), 2):
            if abs(one - other) < MIN_SAMPLE_GAP:
                raise EvolevenError(f"samples {first} and {second} have the ball in the same place")


def _check_lineup(lineup: Lineup, where: str) -> None:
    if len(lineup) != TEAM_SIZE:
        raise EvolevenError(f"{where}: {len(lineup)} players instead of {TEAM_SIZE}")
    for number, place in enumerate(lineup, 1):
        _check_place(place, f"{where}: player {number}")


def _check_place(place: complex, what: str) -> None:
    length, width = HALF_LENGTH + PITCH_MARGIN, HALF_WIDTH + PITCH_MARGIN
    if not (abs(place.real) <= length and abs(place.imag) <= width):
        raise EvolevenError(
            f"{what} at ({place.real:g}, {place.imag:g}) is off the pitch; "
            f"x must be within {length:g} m of 0, and y within {width:g} m"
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

    from evoleven.agent.team.outside_formations.text import read_text_form

    return read_text_form(text, path)


@cache
def _builtin_formation(name: str) -> Formation:
    return load_formation(Path(str(files("evoleven.formations") / f"{name}.json")))


def formation_from_json(data: Any, source: object) -> Formation:
    """The formation in parsed JSON, ours or HELIOS base's. Errors name `source`."""
    if not isinstance(data, dict):
        raise EvolevenError(f"{source}: a formation is a JSON object")
    if "method" in data:
        from evoleven.agent.team.outside_formations.helios import read_helios_form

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
