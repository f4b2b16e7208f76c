"""Scenarios from names, files, dictionaries and logs, and back to files."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from evoleven.agent.extend.extension import ModuleSpec
from evoleven.agent.rules.params import PlayerType
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.team.builtin import BUILTIN_TEAMS
from evoleven.agent.team.team_file import team_from_json, team_to_json
from evoleven.arena.scenario import SIDES, START_MODES, Scenario
from evoleven.arena.scenarios.builtin import BUILTIN_SCENARIOS, Plain
from evoleven.arena.scenarios.keepers import KEEPAWAY_TEAMS, scenario_team
from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.files import laid_out, merged, read_json, validated, write_atomically
from evoleven.base.paths import user_path

FORMAT = "evoleven-scenario"
VERSION = 1
MOMENT_CYCLES = 300
_NAMED_TEAMS = (*BUILTIN_TEAMS, *KEEPAWAY_TEAMS)

ScenarioSpec = str | Path | Mapping[str, Any] | Scenario


def load_scenario(
    spec: ScenarioSpec,
    *,
    team: Any = None,
    opponent: Any = None,
    modules: Iterable[ModuleSpec] = (),
    **changes: Any,
) -> Scenario:
    """A built-in name, a file or a dictionary, with `changes` to any of its fields.

    `team` takes over the side of the learners, and `opponent` the other.
    """
    if changes or not isinstance(spec, Scenario):
        spec = _built(spec, changes, modules)
    teams = (None if it is None else scenario_team(it, modules) for it in (team, opponent))
    return spec.played_by(*teams)


def _built(spec: ScenarioSpec, changes: Plain, modules: Iterable[ModuleSpec]) -> Scenario:
    plain, source, folder = _read(spec)
    plain = merged(_expanded(plain, source, folder), changes)
    for side in SIDES:
        if isinstance(lineup := plain.get(side, {}), Mapping):
            team = lineup.get("team", "scripted")
            if isinstance(team, dict):
                team = team_from_json(team, source, modules)
            elif isinstance(team, str) and team not in _NAMED_TEAMS and (folder / team).exists():
                team = folder / team
            plain[side] = {**lineup, "team": scenario_team(team, modules)}
    for key in plain.keys() - Scenario.model_fields.keys():
        hint = suggestion(str(key), Scenario.model_fields)
        raise EvolevenError(f"{source}: a scenario has no {key!r}; {hint}")
    return validated(Scenario, plain, source)


def _read(spec: ScenarioSpec) -> tuple[Plain, str, Path]:
    """The fields, what errors call them, and the folder that their paths start from."""
    if isinstance(spec, Scenario):
        return _fields(spec), spec.name, Path()
    if isinstance(spec, Mapping):
        return dict(spec), "scenario", Path()
    if not isinstance(spec, str | Path):
        raise EvolevenError(f"a scenario is a name, a file or a dictionary, not {spec!r}")
    path = user_path(spec)
    if isinstance(spec, str) and (spec in BUILTIN_SCENARIOS or not (path.suffix or path.exists())):
        return {"base": spec}, spec, Path()
    if not isinstance(plain := read_json(path), dict):
        raise EvolevenError(f"{path}: not a scenario file, which holds one JSON object")
    return {"name": path.stem} | plain, str(path), path.parent


def _expanded(plain: Plain, source: str, folder: Path) -> Plain:
    """With what `base`, or `log` and `cycle`, stand for."""
    if plain.pop("format", FORMAT) != FORMAT:
        raise EvolevenError(f'{source}: not a scenario file, whose "format" is "{FORMAT}"')
    if (version := plain.pop("version", VERSION)) != VERSION:
        raise EvolevenError(f"{source}: written in format {version}; upgrade Evoleven to read it")
    below: Plain = {}
    if (base := plain.pop("base", None)) is not None:
        if str(base) not in BUILTIN_SCENARIOS:
            hint = suggestion(str(base).lower(), BUILTIN_SCENARIOS)
            raise EvolevenError(f"{base!r} is not a built-in scenario; {hint}")
        below = {"name": base} | BUILTIN_SCENARIOS[base]()
    if "log" in plain:
        log, cycle = folder / user_path(str(plain.pop("log"))), plain.pop("cycle", None)
        if isinstance(cycle, bool) or not isinstance(cycle, int | np.integer):
            raise EvolevenError(f"{source}: a log needs a cycle to start from, as a whole number")
        below = merged(_moment(log, int(cycle)) | {"name": f"{log.stem}-{cycle}"}, below)
    return merged(below, plain)


def _moment(path: Path, cycle: int) -> Plain:
    from evoleven.arena.logs.game_log import State
    from evoleven.arena.logs.reader import read_log

    log = read_log(path)
    frames = np.flatnonzero(log.time == cycle)
    if not len(frames):
        raise EvolevenError(f"{path} has cycles {log.time[0]} to {log.time[-1]}, but not {cycle}")
    frame = frames[-1]
    mode, ball = log.mode[frame], log.ball[frame]
    if mode not in START_MODES:
        raise EvolevenError(f"{path}: play stands still at cycle {cycle} ({mode}); choose another")
    rolls = log.ball_velocity[frame] * (mode == "play_on")
    # What we keep of a log has no velocities of players, but their last step gives them.
    moved = log.place[frame] - log.place[max(0, frame - 1)]
    velocities = np.where(abs(moved) < 2 * PlayerType.player_speed_max, moved, 0)
    velocities *= PlayerType.player_decay
    players: tuple[list[Plain], list[Plain]] = [], []
    for index in np.flatnonzero(log.flagged(State.STAND)[frame]).tolist():
        place, velocity = log.place[frame, index], velocities[index]
        players[index // TEAM_SIZE].append(
            {
                "number": index % TEAM_SIZE + 1,
                "x": place.real,
                "y": place.imag,
                "velocity": (velocity.real, velocity.imag),
                "body": float(log.body[frame, index]),
                "stamina": float(log.stamina[frame, index]),
            }
        )
    return {
        "mode": mode,
        "ball": {"x": ball.real, "y": ball.imag, "velocity": (rolls.real, rolls.imag)},
        **{side: {"players": listed} for side, listed in zip(SIDES, players, strict=True)},
        "ends": {"cycles": MOMENT_CYCLES, "whistle": False},
    }


def _fields(scenario: Scenario) -> Plain:
    teamless: Any = {side: {"team"} for side in SIDES}
    plain = scenario.model_dump(mode="json", exclude_defaults=True, exclude=teamless)
    for side, lineup in zip(SIDES, scenario.lineups, strict=True):
        plain[side]["team"] = lineup.team
    return plain


def scenario_to_json(scenario: Scenario) -> Plain:
    """It needs no other file, except the modules of its teams."""
    plain: Plain = {"format": FORMAT, "version": VERSION} | _fields(scenario)
    for side in SIDES:
        team = plain[side]["team"]
        is_builtin = team.name in _NAMED_TEAMS and team == scenario_team(team.name)
        plain[side]["team"] = team.name if is_builtin else team_to_json(team)
    return plain


def save_scenario(scenario: ScenarioSpec, path: str | Path) -> None:
    """Write the scenario to `path`, replacing whatever is there."""
    write_atomically(user_path(path), laid_out(scenario_to_json(load_scenario(scenario))) + "\n")
