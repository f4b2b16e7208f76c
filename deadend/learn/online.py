"""A run of either on-line rule against computer players, measured as it goes."""

from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from evoleven.base.seeds import derive_seed
from evoleven.deadend.game.dogs import dogs_from
from evoleven.deadend.game.evaluation import ScoringSettings, evaluate
from evoleven.deadend.game.simulator import ChaseSimulator, Nets, PlayerName
from evoleven.deadend.learn.band_rule import BandRule, BandSettings
from evoleven.deadend.learn.genomes import Learning
from evoleven.deadend.learn.paper_rule import PaperRule, PaperSettings
from evoleven.ga.runs import Row
from evoleven.ga.toolbox import seeded
from evoleven.ga.workers import Workers


class Adaptation(PaperSettings, BandSettings):
    """The dogs meet each of the players in turn, for `steps` steps each."""

    rule: Literal["band", "paper"] = "band"
    players: tuple[PlayerName, ...] = Field(default=("cb",), min_length=1)
    steps: int = Field(default=125_000, ge=1, le=10**9)
    measure_every: int = Field(default=2500, ge=1)
    measure_games: int = Field(default=100, ge=2, le=1_000_000)

    @field_validator("players", mode="before")
    @classmethod
    def _accept_one_player(cls, players: Any) -> Any:
        return [players] if isinstance(players, str) else players

    @model_validator(mode="after")
    def _refuse_idle_settings(self) -> Self:
        other = BandSettings if self.rule == "paper" else PaperSettings
        for name, field in other.model_fields.items():
            if name not in Learning.model_fields and getattr(self, name) != field.default:
                raise ValueError(f"the {self.rule} rule has no {name}")
        return self


class OnlineLearning:
    """A `evoleven.ga.loop.Algorithm` whose generation is `measure_every` steps of play.

    Each logbook row scores a frozen copy of the team on games that the rule never sees. Row 0 is
    the team as it came.
    """

    def __init__(self, settings: Adaptation, team: Nets, workers: Workers) -> None:
        self.settings, self.workers = settings, workers
        self.simulator = ChaseSimulator(settings.stage, seed=derive_seed(settings.seed, "play"))
        rule = PaperRule if settings.rule == "paper" else BandRule
        self.rule = rule(settings, self.simulator, team)
        self.steps = self.games = 0

    @property
    def team(self) -> Nets:
        return self.rule.team

    @property
    def total_steps(self) -> int:
        return self.settings.steps * len(self.settings.players)

    def step(self, generation: int) -> Row:
        settings = self.settings
        phase, done = divmod(self.steps, settings.steps)
        player = settings.players[phase]
        steps = min(settings.measure_every, settings.steps - done) if generation else 0
        self.simulator.set_player(player)
        with seeded(settings.seed, "adapt", generation):
            self.games += self.rule.learn(steps)
        self.steps += steps
        measuring = ScoringSettings(
            seed=derive_seed(settings.seed, "measure", generation),
            stage=settings.stage,
            player=player,
            games=settings.measure_games,
        )
        score = evaluate(dogs_from(self.team, settings.stage), measuring, self.workers)
        return {
            "steps": self.steps,
            "games": self.games,
            "player": player,
            "performance": score.performance,
            "interest": score.interest,
            "survival_interest": score.survival.value,
        }

    def finished(self, generation: int) -> bool:
        return self.steps >= self.total_steps

    def state(self) -> Any:
        parts = {"rule": self.rule.state(), "game": self.simulator.snapshot()}
        return {"steps": self.steps, "games": self.games, **parts}

    def restore(self, state: Any) -> None:
        self.steps, self.games = state["steps"], state["games"]
        self.rule.restore(state["rule"])
        self.simulator.restore(state["game"])
