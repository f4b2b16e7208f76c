"""The teams and code that a run starts from. The checkpoint keeps the teams, so that resuming
does not depend on files that have since been moved or edited."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from typing import Any, Self

from evoleven.agent.extend.extension import Extension, load_extension
from evoleven.agent.mind.table import FEATURES
from evoleven.agent.rules.pitch import ROLES
from evoleven.agent.team.builtin import BUILTIN_TEAMS
from evoleven.agent.team.formation import load_formation
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import load_team, team_from_json, team_to_json
from evoleven.arena.contestants import find_contestant
from evoleven.arena.job import Contestant
from evoleven.base.errors import EvolevenError
from evoleven.base.paths import user_path
from evoleven.ga.football.evolve.genome import TableGenome
from evoleven.ga.football.evolve.settings import KIND, EvolveSettings
from evoleven.ga.runs import Basis, Run, is_run, load_run

CELLS_OF_ALL_FEATURES = 144


@dataclass
class Inputs:
    template: Team
    pool: list[Contestant]  # a league adds to it
    extension: Extension
    founders: list[Team] = field(default_factory=list)

    @classmethod
    def load(cls, settings: EvolveSettings, given: Mapping[str, Team] = {}) -> Self:
        """`given` holds the teams that the caller has in memory, by their names in `settings`."""
        extension = load_extension(settings.modules)
        modules = extension.modules
        pool = [given.get(spec) or find_contestant(spec, modules) for spec in settings.opponents]
        starts = _starting_teams(settings, given, extension)
        founders = [_adapted(team, settings, extension) for team in starts]
        template = founders[0] if founders else _adapted(_blank(settings), settings, extension)
        return cls(template, pool, extension, founders)

    def to_plain(self) -> dict[str, Any]:
        pool = [team_to_json(each) if isinstance(each, Team) else None for each in self.pool]
        modules = _digests(self.extension)
        values = [module.values for module in self.extension.modules]
        template = team_to_json(self.template)
        return {"template": template, "pool": pool, "modules": modules, "values": values}

    def with_founders(self) -> dict[str, Any]:
        """Enough to begin a run, and not only to continue one."""
        return self.to_plain() | {"founders": list(map(team_to_json, self.founders))}

    @classmethod
    def from_plain(cls, plain: dict[str, Any], settings: EvolveSettings, source: Path) -> Self:
        extension = load_extension(settings.modules)
        values = [module.values for module in extension.modules]
        if (_digests(extension), values) != (plain["modules"], plain.get("values", values)):
            names = ", ".join(settings.modules)
            raise EvolevenError(
                f"{names}, or data loaded there, changed after {source} began; undo that, or go "
                f"on in a new run with --start {source}"
            )
        pool: list[Contestant] = [
            team_from_json(team, source, extension.modules)
            if team
            else find_contestant(settings.opponents[index])
            for index, team in enumerate(plain["pool"])
        ]
        for name, team in zip(settings.opponents, plain["pool"], strict=False):
            if name in BUILTIN_TEAMS and (team or {}).get("name") != name:
                raise EvolevenError(f"{source / 'run.json'} was edited: it never met {name}")
        template, *founders = (
            team_from_json(team, source, extension.modules)
            for team in (plain["template"], *plain.get("founders", ()))
        )
        return cls(template, pool, extension, founders)


def football_basis(run: Run) -> Basis:
    """A file's name says nothing of what it held, so this goes by the teams that were kept."""
    kept = (run.checkpoint.state or {}).get("inputs", {})
    pool, names = kept.get("pool", []), run.settings["opponents"]
    began = {
        "opponents": pool[: len(names)],
        "team": kept.get("template"),
        "code": [kept.get("modules"), kept.get("values", [])],
    }
    met = [team or name for team, name in zip_longest(pool, names)]
    return Basis(began, [met, run.settings["server"], run.settings["half_time"]])


def _digests(extension: Extension) -> list[str]:
    return [sha256(module.source.encode()).hexdigest() for module in extension.modules]


def _blank(settings: EvolveSettings) -> Team:
    cells = settings.cells or CELLS_OF_ALL_FEATURES
    features = FEATURES if cells == CELLS_OF_ALL_FEATURES else FEATURES[:-1]
    blank = Team("evolved", ((0,) * cells,), features=features)
    return replace(blank, formation=load_team("champion").formation) if settings.expert else blank


def _starting_teams(
    settings: EvolveSettings, given: Mapping[str, Team], extension: Extension
) -> list[Team]:
    """None, one team, or a run's champion and last population."""
    if settings.start is None:
        return []
    first = given.get(settings.start) or load_team(settings.start, extension.modules)
    if settings.cells and (FEATURES[-1] in first.features) != (settings.cells == 144):
        raise EvolevenError(f"{settings.start} does not have the {settings.cells} cells asked for")
    path = user_path(settings.start)
    if not is_run(path) or (run := load_run(path)).kind != KIND or not run.checkpoint.state:
        return [first]
    if "tactics" in (settings.genes, run.settings.get("genes")):
        return [first]
    state = run.checkpoint.state
    genome = TableGenome(team_from_json(state["inputs"]["template"], path, extension.modules))
    if (first.features, len(first.tables)) != (genome.template.features, genome.shape[0]):
        return [first]
    return [first, *(genome.team(member["genes"]) for member in state["population"])]


def _adapted(team: Team, settings: EvolveSettings, extension: Extension) -> Team:
    shared = settings.role_tables and len(team.tables) == 1
    is_expert = bool(team.tactics) if settings.expert is None else settings.expert
    is_expert |= settings.genes == "tactics"
    adapted = replace(
        team,
        name="evolved",
        tables=team.tables * len(ROLES) if shared else team.tables,
        formation=load_formation(settings.formation) if settings.formation else team.formation,
        settings=type(team.settings)(**team.settings.model_dump() | settings.team),
        tactics=(team.tactics or load_team("champion").tactics) if is_expert else None,
    )
    return adapted.extended(extension)
