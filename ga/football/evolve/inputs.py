"""The teams and code that a run starts from. The checkpoint keeps the teams, so that resuming
does not depend on files that have since been moved or edited."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, Self, TypeGuard

from evoleven.agent.extend.extension import Extension, UserModule, load_extension
from evoleven.agent.mind.table import FEATURES
from evoleven.agent.rules.pitch import ROLES
from evoleven.agent.team.builtin import BUILTIN_TEAMS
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

# Teams, formations and functions that the caller has in memory, by their names in the settings
Objects = Mapping[str, Any]
NO_OBJECTS: Objects = {}


@dataclass
class Inputs:
    template: Team
    pool: list[Contestant]  # a league adds to it
    extension: Extension
    founders: list[Team] = field(default_factory=list)
    given: Objects = field(default_factory=dict)

    @classmethod
    def load(cls, settings: EvolveSettings, given: Objects = NO_OBJECTS) -> Self:
        extension = extension_of(settings, given)
        modules = extension.modules
        pool = [find_contestant(given.get(spec, spec), modules) for spec in settings.opponents]
        starts = _starting_teams(settings, given, extension) or [_blank(settings)]
        if formation := settings.formation:
            starts = [each.replace(formation=given.get(formation, formation)) for each in starts]
        founders = [_adapted(team, settings, extension) for team in starts]
        return cls(founders[0], pool, extension, founders if settings.start else [], given)

    def to_plain(self) -> dict[str, Any]:
        pool = [team_to_json(it) if _has_a_file(it) else None for it in self.pool]
        digests, values = _fingerprints(self.code)
        template = team_to_json(self.template)
        return {"template": template, "pool": pool, "modules": digests, "values": values}

    @property
    def code(self) -> list[UserModule]:
        """The modules that were named, and then any that came with a team."""
        teams = (each for each in (self.template, *self.pool) if isinstance(each, Team))
        return list(dict.fromkeys(chain(self.extension.modules, *(it.modules for it in teams))))

    def with_founders(self) -> dict[str, Any]:
        """Enough to begin a run, and not only to continue one."""
        return self.to_plain() | {"founders": list(map(team_to_json, self.founders))}

    @classmethod
    def from_plain(
        cls,
        plain: dict[str, Any],
        settings: EvolveSettings,
        source: Path,
        given: Objects = NO_OBJECTS,
    ) -> Self:
        extension, names = extension_of(settings, given), settings.opponents
        _check_unchanged(extension.modules, plain, source)

        def restored(team: Any, name: str | None) -> Team:
            brought = getattr(given.get(name or ""), "modules", ())
            return team_from_json(team, source, (*extension.modules, *brought))

        pool: list[Contestant] = [
            restored(team, name or settings.start)
            if team
            else find_contestant(given.get(name, name))
            for team, name in zip_longest(plain["pool"], names[: len(plain["pool"])], fillvalue="")
        ]
        for name, team in zip(names, plain["pool"], strict=False):
            if name in BUILTIN_TEAMS and (team or {}).get("name") != name:
                raise EvolevenError(f"{source / 'run.json'} was edited: it never met {name}")
        starts = plain["template"], *plain.get("founders", ())
        template, *founders = (restored(team, settings.start) for team in starts)
        inputs = cls(template, pool, extension, founders, given)
        _check_unchanged(inputs.code, plain, source, whole=True)
        return inputs


def extension_of(settings: EvolveSettings, given: Objects) -> Extension:
    return load_extension([given.get(name, name) for name in settings.modules])


def _has_a_file(team: Contestant) -> TypeGuard[Team]:
    return isinstance(team, Team) and not team.in_python


def _fingerprints(modules: Sequence[UserModule]) -> tuple[list[str], list[str]]:
    digests = [sha256(module.source.encode()).hexdigest() for module in modules]
    return digests, [module.values for module in modules]


def _check_unchanged(
    modules: Sequence[UserModule], plain: dict[str, Any], source: Path, whole: bool = False
) -> None:
    """Against all the modules that the run began with if `whole`, and else the first of them."""
    (digests, values), known = _fingerprints(modules), None if whole else len(modules)
    if (digests, values) != (plain["modules"][:known], plain.get("values", values)[:known]):
        names = ", ".join(module.path for module in modules) or "its list of modules"
        raise EvolevenError(
            f"{names}, or data loaded there, changed after {source} began; undo that, or go "
            f"on in a new run with --start {source}"
        )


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
    rules = run.settings["server"], run.settings["half_time"], run.settings.get("parameters", {})
    return Basis(began, [met, *rules, run.settings.get("scenario")])


def _blank(settings: EvolveSettings) -> Team:
    cells = settings.cells or CELLS_OF_ALL_FEATURES
    features = FEATURES if cells == CELLS_OF_ALL_FEATURES else FEATURES[:-1]
    blank = Team("evolved", ((0,) * cells,), features=features)
    return replace(blank, formation=load_team("champion").formation) if settings.expert else blank


def _starting_teams(settings: EvolveSettings, given: Objects, extension: Extension) -> list[Team]:
    """None, one team, or a run's champion and last population."""
    if settings.start is None:
        return []
    first = given.get(settings.start) or load_team(settings.start, extension.modules)
    team_to_json(first)  # or the first checkpoint would be too late to refuse it
    if settings.cells and (FEATURES[-1] in first.features) != (settings.cells == 144):
        raise EvolevenError(f"{settings.start} does not have the {settings.cells} cells asked for")
    path = user_path(settings.start)
    if not is_run(path) or (run := load_run(path)).kind != KIND or not run.checkpoint.state:
        return [first]
    if {settings.genes, run.settings.get("genes", "table")} != {"table"}:
        return [first]
    state = run.checkpoint.state
    genome = TableGenome(team_from_json(state["inputs"]["template"], path, extension.modules))
    if (first.features, len(first.tables)) != (genome.template.features, genome.shape[0]):
        return [first]
    return [first, *(genome.team(member["genes"]) for member in state["population"])]


def _adapted(team: Team, settings: EvolveSettings, extension: Extension) -> Team:
    shared = settings.role_tables and len(team.tables) == 1
    is_expert = bool(team.tactics) if settings.expert is None else settings.expert
    is_expert |= "tactics" in settings.genes
    own = team.settings.model_dump(exclude={"keenness"} if settings.expert is False else None)
    adapted = replace(
        team,
        name="evolved",
        tables=team.tables * len(ROLES) if shared else team.tables,
        settings=type(team.settings)(**own | settings.team),
        tactics=(team.tactics or load_team("champion").tactics) if is_expert else None,
    )
    return adapted.extended(extension)
