"""Everything that decides an evolution's result."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from evoleven.agent.team.team import TeamSettings
from evoleven.arena.contestants import OUTSIDE_PREFIX
from evoleven.arena.job import MAX_HALF_TIME, ServerName
from evoleven.arena.parameters import changed_parameters
from evoleven.arena.scenario import Scenario
from evoleven.arena.scenarios.files import load_scenario
from evoleven.base.errors import EvolevenError, suggestion
from evoleven.ga.football.genome import GENE_KINDS, gene_kinds
from evoleven.ga.settings import RunSettings

KIND = "football"
LEAGUE_GENERATIONS_PER_OPPONENT = 40
WIN_RATE_GENERATIONS = 120  # at most
FULL_STRENGTH = {"generations": 32, "test_games": 60}  # fewer games, since they are slower
# Against strong teams alone, tables learn only to defend, so the easy one keeps its share of games.
LADDER = {"opponents": ["scripted", "expert", "champion"], "schedule": "even"}
# An episode is short and says little, so an evaluation has several.
EPISODES = {"fitness": "reward", "generations": 32, "games": 12, "test_games": 1000}
_BREEDING = (
    "population",
    "lag",
    "tournament_size",
    "crossover",
    "mutation",
    "mutation_rate",
    "role_tables",
)

PAPER = {
    "population": 30,
    "offspring": 1,
    "generations": 300,
    "tournament_size": 2,
    "crossover": "one_point",
    "mutation": "gene",
    "mutation_rate": 0.001,
    "fitness": "paper",
    "schedule": "all",
    "rescored": 0,
    "prior_games": 0,
    "surrogate": False,
    "guided": 0,
    "race_share": 0,
}


def _implied_by(scenario: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Its own teams are the opponent and, unless a table is to evolve from nothing, the start."""
    sides = ["left", "right"][:: -1 if bare_scenario(scenario).side else 1]
    teams = ((side, scenario[side]["team"]) for side in sides)
    ours, theirs = (team if isinstance(team, str) else f"<{side}>" for side, team in teams)
    genes = given.get("genes", "params" if scenario.get("game") == "keepaway" else "table")
    start = {} if gene_kinds(genes) == ["table"] else {"start": ours}
    return EPISODES | start | {"genes": genes, "opponents": [theirs]}


def bare_scenario(scenario: Mapping[str, Any]) -> Scenario:
    """Without its teams, which may need modules, and which a run keeps for itself."""
    return load_scenario(scenario, left={"team": "scripted"}, right={"team": "scripted"})


class EvolveSettings(RunSettings):
    """docs/reference/evolution-settings.md describes each field."""

    preset: Literal["default", "paper"] = "default"
    seed: int = Field(default=1, ge=0, lt=2**53)
    generations: int = Field(default=64, ge=0, le=1_000_000)

    opponents: tuple[str, ...] = Field(default=("scripted",), min_length=1, max_length=1000)
    scenario: dict[str, Any] | None = None  # whole, as its file would be
    league: int | None = Field(default=None, ge=2, le=1000)
    win_rate: float | None = None
    server: ServerName = "embedded"
    half_time: int = Field(default=300, ge=1, le=MAX_HALF_TIME)
    parameters: dict[str, Any] = Field(default_factory=dict)

    start: str | None = None
    genes: str = "table"  # in the order of GENE_KINDS, with commas between
    expert: bool | None = None  # as the starting team is
    cells: Literal[48, 144] | None = None
    role_tables: bool = False
    formation: str | None = None
    team: dict[str, Any] = Field(default_factory=dict)
    modules: tuple[str, ...] = ()

    population: int = Field(default=32, ge=2, le=10_000)
    offspring: int = Field(default=72, ge=1, le=10_000)
    lag: int = Field(default=16, ge=1, le=10_000)
    tournament_size: int = Field(default=2, ge=1, le=100)
    crossover: Literal["uniform", "one_point"] = "uniform"
    mutation: Literal["rule", "gene"] = "rule"
    mutation_rate: float = Field(default=0.25, ge=0, le=1)
    spread: float = Field(default=0.1, gt=0, le=1)
    self_play: float = Field(default=0, ge=0, le=1)

    fitness: Literal["goals", "paper", "reward"] = "goals"
    games: int = Field(default=1, ge=1, le=1000)
    schedule: Literal["hardest", "even", "all"] = "hardest"
    rescored: int = Field(default=8, ge=0, le=10_000)
    prior_games: float = Field(default=10, ge=0, le=1000)
    surrogate: bool = True
    guided: float = Field(default=0.7, ge=0, le=1)
    race_share: float = Field(default=0.1, ge=0, le=10)
    test_games: int = Field(default=200, ge=2, le=100_000)

    @model_validator(mode="before")
    @classmethod
    def _apply_presets(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        given = dict(given)
        if isinstance(given.get("scenario"), Mapping):
            given = _implied_by(given["scenario"], given) | given
        if "genes" in given:
            given["genes"] = ",".join(sorted(gene_kinds(given["genes"]), key=GENE_KINDS.index))
        is_paper, tunes = given.get("preset") == "paper", given.get("genes", "table") != "table"
        implied: dict[str, Any] = {} if given.get("start") else {"expert": not is_paper}
        if {**implied, **given}.get("expert") and not tunes:
            implied |= FULL_STRENGTH
            if not any(given.get(name) for name in ("opponents", "league", "win_rate")):
                implied |= LADDER
        if isinstance(league := given.get("league"), int):
            implied |= {"generations": LEAGUE_GENERATIONS_PER_OPPONENT * league, "test_games": 400}
        if given.get("win_rate") is not None:
            implied |= {"generations": WIN_RATE_GENERATIONS, "test_games": 400}
        if given.get("start"):
            implied["guided"] = 0.1  # most of a good team's genes should stay as they are
        if tunes:
            skilled = "tactics" in given["genes"] or {**implied, **given}.get("expert")
            usual = "expert" if skilled else "scripted"
            implied |= {"start": usual, "opponents": [usual], "surrogate": False}
        if given.get("server") == "rcssserver" or OUTSIDE_PREFIX in str(given.get("opponents")):
            implied["test_games"] = 20
        if (implied | dict(given)).get("surrogate") is False:
            implied["guided"] = 0
        if given.get("mutation") == "gene":
            implied["mutation_rate"] = 0.01
        if is_paper:
            implied |= PAPER | {"lag": given.get("offspring", PAPER["offspring"])}
            if isinstance(team := given.get("team", {}), Mapping) and not given.get("start"):
                given["team"] = {"middle_width": 0.0, **team}
        return implied | given

    @field_validator("opponents", "modules", mode="before")
    @classmethod
    def _allow_one(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @field_validator("win_rate", mode="before")
    @classmethod
    def _allow_percent_sign(cls, value: Any) -> Any:
        return value.strip().removesuffix("%") if isinstance(value, str) else value

    @field_validator("win_rate")
    @classmethod
    def _check_percentage(cls, value: float | None) -> float | None:
        if value is not None and not 1 < value <= 99:
            raise ValueError("give a percentage above 1 and up to 99, such as 25")
        return value

    @field_validator("parameters")
    @classmethod
    def _check_parameters(cls, value: dict[str, Any]) -> dict[str, Any]:
        return dict(changed_parameters(value))

    @field_validator("team")
    @classmethod
    def _check_team(cls, value: dict[str, Any]) -> dict[str, Any]:
        for key in value.keys() - TeamSettings.model_fields.keys():
            raise ValueError(
                f"unknown setting {key!r}; {suggestion(key, TeamSettings.model_fields)}"
            )
        return TeamSettings(**value).model_dump(mode="json", exclude_unset=True)

    @model_validator(mode="after")
    def _check_goal(self) -> Self:
        if self.scenario and (self.league or self.win_rate or self.preset == "paper"):
            raise ValueError("a scenario takes no league, win_rate or preset")
        if self.scenario and self.self_play:
            raise ValueError("a scenario's sides differ, so it takes no self_play")
        if self.fitness == "reward" and not self.scenario:
            raise ValueError('fitness = "reward" needs a scenario')
        if self.league and self.win_rate:
            raise ValueError("a league aims to beat everyone, so it cannot have a win_rate")
        if self.genes != "table" and (self.win_rate or self.preset == "paper"):
            raise ValueError(f"win_rate and the paper's preset evolve tables, not {self.genes}")
        if self.genes != "table" and (self.surrogate or self.schedule == "all"):
            raise ValueError(f'genes = "{self.genes}" takes no surrogate, nor schedule = "all"')
        if self.genes != "table" and self.offspring < 4:
            raise ValueError(f'genes = "{self.genes}" needs at least 4 offspring')
        if self.league and self.league <= len(self.opponents):
            raise ValueError(f"league must be more than the {len(self.opponents)} opponents given")
        return self

    def refuse_unused(self) -> None:
        """For a new run. A default may be named, so that any run's settings can start another."""
        tunes = self.genes != "table"
        unused = dict.fromkeys(
            _BREEDING if tunes else ("spread", "self_play"), f'genes = "{self.genes}"'
        )
        if not self.surrogate:
            unused["guided"] = "surrogate = false"
        if self.win_rate:
            unused["race_share"] = "a win_rate"
        usual = self.model_validate(self.model_dump(exclude=set(unused)))
        for name, cause in unused.items():
            if getattr(self, name) != getattr(usual, name):
                raise EvolevenError(f"{name} has no effect with {cause}; leave it out")
        if "tactics" in self.genes and self.expert is False:
            raise EvolevenError('only experts have tactics, so genes = "tactics" cannot be plain')
