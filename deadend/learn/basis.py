"""What a Dead End run began from, and what it was tested against."""

from hashlib import sha256
from typing import Any

from evoleven.deadend.game.dogs import AnyDogs, Dogs, load_dogs
from evoleven.deadend.game.stage import stored_stage
from evoleven.ga.runs import Basis, Run

START = "start.json"


def origin_of(dogs: AnyDogs | None) -> dict[str, str]:
    """Dogs that follow from the seed go by their name, so that their runs can be pooled."""
    if isinstance(dogs, Dogs):
        return {"dogs": sha256(repr((dogs.genomes, dogs.effort)).encode()).hexdigest()[:16]}
    return {"dogs": dogs or "newly trained"}


def current_settings(recorded: dict[str, Any]) -> dict[str, Any]:
    """A run's settings as this version would have recorded them."""
    settings = {name: value for name, value in recorded.items() if name != "reading"}
    return settings | ({"stage": stored_stage(recorded["stage"])} if "stage" in recorded else {})


def dead_end_basis(run: Run) -> Basis:
    """Which runs a report may pool and compare."""
    start, result = run.path / START, run.result or {}
    began = run.origin or (origin_of(load_dogs(start)) if start.exists() else {})
    test = [result.get("score_name"), result.get("player"), run.settings.get("stage")]
    return Basis(began, test)
