"""A run of either on-line rule against computer players, measured as it goes."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from evoleven.base.seeds import derive_seed
from evoleven.deadend.game.choices import PlayerSetting
from evoleven.deadend.game.dogs import Dogs
from evoleven.deadend.game.evaluation import ScoringSettings, play_games
from evoleven.deadend.game.measures import score
from evoleven.deadend.game.own_players import OwnPlayer, slowness
from evoleven.deadend.game.simulator import ChaseSimulator
from evoleven.deadend.learn.band_rule import BandRule, BandSettings
from evoleven.deadend.learn.genomes import Learning
from evoleven.deadend.learn.paper_rule import PaperRule, PaperSettings
from evoleven.ga.runs import Row
from evoleven.ga.toolbox import seeded
from evoleven.ga.workers import Workers

# For each rule, the seconds of play against a player, and between two rows of the logbook.
SECONDS = {"paper": (125_000, 2500), "band": (250_000, 10_000)}


def _steps(settings: dict[str, Any]) -> int:
    return settings["stage"].steps(SECONDS[settings["rule"]][0] // slowness(settings["players"]))


def _measure_every(settings: dict[str, Any]) -> int:
    return settings["stage"].steps(SECONDS[settings["rule"]][1])


class Adaptation(PaperSettings, BandSettings):
    """The dogs meet each of the players in turn, for `steps` steps each."""

    rule: Literal["band", "paper"] = "band"
    players: tuple[PlayerSetting, ...] = Field(default=("cb",), min_length=1)
    steps: int = Field(default_factory=_steps, ge=1, le=10**10)
    measure_every: int = Field(default_factory=_measure_every, ge=1)
    measure_games: int = Field(default=100, ge=2, le=1_000_000)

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

    def __init__(self, settings: Adaptation, dogs: Dogs, workers: Workers) -> None:
        self.settings, self.workers = settings, workers
        self.simulator = ChaseSimulator(settings.stage, seed=derive_seed(settings.seed, "play"))
        rule = PaperRule if settings.rule == "paper" else BandRule
        self.rule = rule(settings, self.simulator, dogs)
        self.start, self.steps, self.games = dogs, 0, 0

    @property
    def dogs(self) -> Dogs:
        return self.rule.dogs

    @property
    def total_steps(self) -> int:
        return self.settings.steps * len(self.settings.players)

    def step(self, generation: int) -> Row:
        settings = self.settings
        phase, done = divmod(self.steps, settings.steps)
        player = settings.players[phase]
        steps = min(settings.measure_every, settings.steps - done) if generation else 0
        self.simulator.set_player(player)
        if isinstance(player, OwnPlayer):  # whose memory of a game no checkpoint can hold
            self.simulator.restart()
        with seeded(settings.seed, "adapt", generation):
            self.games += self.rule.learn(steps)
        self.steps += steps
        measuring = ScoringSettings(
            seed=derive_seed(settings.seed, "measure", generation),
            stage=settings.stage,
            player=player,
            games=settings.measure_games,
        )
        dogs = self.dogs
        found = score(play_games(dogs, measuring, self.workers), settings.stage)
        return {
            "steps": self.steps,
            "games": self.games,
            "player": str(player),
            "performance": found.performance,
            "interest": found.interest,
            "survival_interest": found.survival.value,
            "chase": found.chase,
            "median_seconds": found.median_seconds,
            "effort": dogs.effort,
        }

    def finished(self, generation: int) -> bool:
        return self.steps >= self.total_steps

    def state(self) -> Any:
        parts = {
            "start": self.start.model_dump(mode="json"),
            "rule": self.rule.state(),
            "game": self.simulator.snapshot(),
        }
        return {"steps": self.steps, "games": self.games, **parts}

    def restore(self, state: Any) -> None:
        self.steps, self.games = state["steps"], state["games"]
        self.rule.restore(state["rule"])
        self.simulator.restore(state["game"])
