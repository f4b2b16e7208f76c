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
from evoleven.deadend.game.stage import Stage, stored_stage
from evoleven.deadend.game.state import MAX_DOGS
from evoleven.ga.runs import is_run
from evoleven.ga.settings import RunSettings
from evoleven.ga.toolbox import seeded

FOLLOWERS, UNTRAINED = "followers", "untrained"
FORMAT = 2
MIN_EFFORT = 0.25
PAPER_WEIGHT_LIMIT = 5

Weight = Annotated[float, Field(strict=True, ge=-1e6, le=1e6)]


class Dogs(RunSettings):
    """Neural dogs, and the stage they learnt on. Genomes are dealt out to the dogs in turn.

    `effort` is the share of the stage's `dog_speed` that they use.
    """

    format: Literal[2] = 2
    stage: Stage = Stage()
    effort: float = Field(default=1, ge=MIN_EFFORT, le=1)
    genomes: list[list[Weight]] = Field(min_length=1, max_length=MAX_DOGS, repr=False)

    @model_validator(mode="before")
    @classmethod
    def _bring_up_to_date(cls, given: Any) -> Any:
        if not isinstance(given, Mapping) or "genomes" not in given:
            raise ValueError('not a dogs file, since it has no "genomes"')
        if given.get("format", 1) == 1:
            return {**given, "format": FORMAT, "stage": stored_stage(given.get("stage", {}))}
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

    def nets(self, stage: Stage) -> Nets:
        """A row of weights for each dog of `stage`."""
        if stage.hidden != self.stage.hidden:
            raise EvolevenError(
                f"these dogs have {self.stage.hidden} hidden neurons, not {stage.hidden}"
            )
        return np.resize(np.array(self.genomes), (stage.dog_count, stage.genome_length))

    def as_text(self) -> str:
        """The content of a dogs file."""
        genomes = ",\n    ".join(map(json.dumps, self.genomes))
        members = [
            f'"{name}": {json.dumps(it)}'
            for name, it in self.model_dump(exclude={"genomes"}).items()
        ]
        return "{\n  " + ",\n  ".join([*members, f'"genomes": [\n    {genomes}\n  ]']) + "\n}\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a dogs file, replacing any file at `path`."""
        write_atomically(user_path(path), self.as_text())


# What users may name: dogs, a dogs file, a run folder, "followers" or "untrained".
DogsSource = Dogs | str | os.PathLike[str]
# The same once files are read, when a string can only be one of the two names.
AnyDogs = Dogs | str


def load_dogs(path: str | os.PathLike[str]) -> Dogs:
    """The dogs in a dogs file, or the result of the run in a folder."""
    path = user_path(path)
    file = path / "best.json" if is_run(path) else path
    if file.name == "best.json" and is_run(file.parent) and not file.exists():
        raise EvolevenError(f"{file} is missing; --resume that run to bring it back")
    return validated(Dogs, read_json(file), file)


def find_dogs(source: DogsSource) -> AnyDogs:
    if isinstance(source, Dogs):
        return source
    if isinstance(source, str) and source.lower() in (FOLLOWERS, UNTRAINED):
        return source.lower()
    if not user_path(source).exists():
        raise EvolevenError(f"{source}: no such file; give a dogs file, followers or untrained")
    return load_dogs(source)


def dogs_from(nets: Nets, stage: Stage, effort: float = 1) -> Dogs:
    return Dogs(stage=stage, genomes=nets.tolist(), effort=effort)


def random_genome(length: int, limit: float) -> list[float]:
    return [random.uniform(-limit, limit) for _ in range(length)]


def nets_of(dogs: AnyDogs, stage: Stage, seed: int) -> Nets | None:
    """What `ChaseSimulator.set_dogs` takes. `seed` picks the genome of untrained dogs."""
    if isinstance(dogs, Dogs):
        return dogs.nets(stage)
    if dogs == FOLLOWERS:
        return None
    with seeded(seed, UNTRAINED):
        genome = random_genome(stage.genome_length, PAPER_WEIGHT_LIMIT)
    return np.tile(genome, (stage.dog_count, 1))


def effort_of(dogs: AnyDogs) -> float:
    return dogs.effort if isinstance(dogs, Dogs) else 1


def learning_dogs(dogs: AnyDogs, stage: Stage, seed: int) -> Dogs:
    """`dogs` on `stage`, with a genome each."""
    nets = nets_of(dogs, stage, seed)
    if nets is None:
        raise EvolevenError("followers have no net to learn with; give a dogs file or untrained")
    return dogs_from(nets, stage, effort_of(dogs))


def own_settings(dogs: AnyDogs | None) -> dict[str, Any]:
    """The settings that dogs bring along, for `choose_settings` to put the user's on top of."""
    return {"stage": dogs.stage.model_dump()} if isinstance(dogs, Dogs) else {}
