"""A team of neural dogs, and its file."""

import json
import os
import random
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from evoleven.base.errors import EvolevenError
from evoleven.base.files import read_json, validated, write_atomically
from evoleven.base.paths import user_path
from evoleven.deadend.game.simulator import Nets
from evoleven.deadend.game.stage import Stage
from evoleven.deadend.game.state import MAX_DOGS
from evoleven.ga.runs import is_run
from evoleven.ga.settings import RunSettings
from evoleven.ga.toolbox import seeded

FOLLOWERS, UNTRAINED = "followers", "untrained"
FORMAT = 1
PAPER_WEIGHT_LIMIT = 5

Weight = Annotated[float, Field(strict=True, ge=-1e6, le=1e6)]


class Dogs(RunSettings):
    """Neural dogs, and the stage they learnt on. Genomes are dealt out to the dogs in turn."""

    format: Literal[1] = 1
    stage: Stage = Stage()
    genomes: list[list[Weight]] = Field(min_length=1, max_length=MAX_DOGS, repr=False)

    @model_validator(mode="before")
    @classmethod
    def _check_kind_of_file(cls, given: Any) -> Any:
        if not isinstance(given, Mapping) or "genomes" not in given:
            raise ValueError('not a dogs file, since it has no "genomes"')
        return given

    @field_validator("format", mode="before")
    @classmethod
    def _check_format(cls, number: Any) -> Any:
        if isinstance(number, int) and number > FORMAT:
            raise ValueError(f"{number} is from a newer Evoleven; this one reads format {FORMAT}")
        return number

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        for number, genome in enumerate(self.genomes, 1):
            if len(genome) != self.stage.genome_length:
                raise ValueError(
                    f"genome {number} has {len(genome)} weights, but a net with "
                    f"{self.stage.hidden} hidden neurons has {self.stage.genome_length}"
                )
        return self

    def team(self, stage: Stage) -> Nets:
        """A row of weights for each dog of `stage`."""
        if stage.hidden != self.stage.hidden:
            raise EvolevenError(
                f"these dogs have {self.stage.hidden} hidden neurons, not {stage.hidden}"
            )
        return np.resize(np.array(self.genomes), (stage.dog_count, stage.genome_length))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a dogs file, replacing any file at `path`."""
        write_atomically(user_path(path), self.as_text())

    def as_text(self) -> str:
        stage = json.dumps(self.stage.model_dump())
        genomes = ",\n    ".join(map(json.dumps, self.genomes))
        members = [f'"format": {FORMAT}', f'"stage": {stage}', f'"genomes": [\n    {genomes}\n  ]']
        return "{\n  " + ",\n  ".join(members) + "\n}\n"


# What users may name: dogs, a dogs file, a run folder, "followers" or "untrained".
DogsSource = Dogs | str | os.PathLike[str]
# The same once files are read, when a string can only be one of the two names.
AnyDogs = Dogs | str


def load_dogs(path: str | os.PathLike[str]) -> Dogs:
    """The dogs in a dogs file, or the result of the run in a folder."""
    path = user_path(path)
    file = path / "best.json" if is_run(path) else path
    return validated(Dogs, read_json(file), file)


def find_dogs(source: DogsSource) -> AnyDogs:
    if isinstance(source, Dogs):
        return source
    if isinstance(source, str) and source.lower() in (FOLLOWERS, UNTRAINED):
        return source.lower()
    if not user_path(source).exists():
        raise EvolevenError(f"{source}: no such file; give a dogs file, followers or untrained")
    return load_dogs(source)


def dogs_from(team: Nets, stage: Stage) -> Dogs:
    return Dogs(stage=stage, genomes=team.tolist())


def random_genome(length: int, limit: float) -> list[float]:
    return [random.uniform(-limit, limit) for _ in range(length)]


def team_of(dogs: AnyDogs, stage: Stage, seed: int) -> Nets | None:
    """What `ChaseSimulator.set_dogs` takes. `seed` picks the genome of untrained dogs."""
    if isinstance(dogs, Dogs):
        return dogs.team(stage)
    if dogs == FOLLOWERS:
        return None
    with seeded(seed, UNTRAINED):
        genome = random_genome(stage.genome_length, PAPER_WEIGHT_LIMIT)
    return np.tile(genome, (stage.dog_count, 1))


def learning_team(dogs: AnyDogs, stage: Stage, seed: int) -> Nets:
    team = team_of(dogs, stage, seed)
    if team is None:
        raise EvolevenError("followers have no net to learn with; give a dogs file or untrained")
    return team


def own_settings(dogs: AnyDogs | None) -> dict[str, Any]:
    """The settings that dogs bring along, for `load_settings` to put the user's on top of."""
    return {"stage": dogs.stage.model_dump()} if isinstance(dogs, Dogs) else {}
