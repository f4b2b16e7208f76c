"""Which Dead End runs a report may pool and compare."""

from evoleven.base.files import read_json
from evoleven.ga.runs import Basis, Run

START = "start.json"


def dead_end_basis(run: Run) -> Basis:
    """Dogs that follow from the seed are noted as the run's origin. Others count as they are."""
    start, result = run.path / START, run.result or {}
    began = run.origin or ({"dogs": read_json(start)} if start.exists() else {})
    return Basis(began, [result.get("score_name"), result.get("player"), run.settings.get("stage")])
