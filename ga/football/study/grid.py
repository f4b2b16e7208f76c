"""A grid of settings, each evolved several times. Every run is an ordinary run folder."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from evoleven.agent.team.team import Team
from evoleven.base.errors import EvolevenError
from evoleven.base.files import merged, validated, write_atomically
from evoleven.base.seeds import derive_seed
from evoleven.ga.champions import BEST, EARLIER, RESULT
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.football.evolve.inputs import Inputs, Objects
from evoleven.ga.football.evolve.request import check_code_is_named, requested
from evoleven.ga.football.evolve.run import compile_for, evolve_quietly, stored_inputs
from evoleven.ga.football.evolve.settings import EvolveSettings
from evoleven.ga.progress import Update
from evoleven.ga.runs import RunFolder, is_run, load_run
from evoleven.ga.settings import RunSettings, source_of

STUDY = "study"
MAX_RUNS = 100_000
TEST_GAMES = 40
PAPER_GRID = {
    "mutation_rate": [0.1, 0.01, 0.001, 0.0001],
    "offspring": [1, 2, 3, 4],
    "cells": [48, 144],
    "generations": [150, 300],
}
# A run that plays fewer games a generation than this cannot keep many workers busy.
NARROW_GAMES = 16

CellInputs = dict[str, Inputs]


class StudySettings(RunSettings):
    runs: int = Field(default=10, ge=1)
    seed: int = Field(default=1, ge=0)
    shared: dict[str, Any]
    defaults: Literal[1, 2] = 2  # which version's hold for the settings that are not named
    grid: dict[str, list[Any]]

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        if self.runs * prod(map(len, self.grid.values())) > MAX_RUNS:
            raise ValueError(f"a study has at most {MAX_RUNS} runs")
        for name, levels in self.grid.items():
            if name == "seed":
                raise ValueError("grid: runs differ in seed already; set `runs` instead")
            if not levels or len(set(map(repr, levels))) < len(levels):
                raise ValueError(f"grid: {name} needs one or more values, all different")
        return self


class StudyRun(NamedTuple):
    """One run of a study. `levels` indexes the grid's values, setting by setting."""

    name: str
    levels: tuple[int, ...]
    repeat: int
    settings: EvolveSettings

    @property
    def cell(self) -> str:
        return self.name.partition("-run-")[0]


def study_settings(
    flags: Mapping[str, Any], file: Path | None, recorded: Mapping[str, Any]
) -> tuple[StudySettings, Objects]:
    """Without a grid of its own, a study is the paper's."""
    given, objects = requested(flags, file)
    check_code_is_named({**recorded.get("shared", {}), "grid": recorded.get("grid")}, given)
    own: dict[str, Any] = {
        name: given.pop(name) for name in ("runs", "seed", "grid") if name in given
    }
    if not recorded and "grid" not in own:
        if file and given.get("preset") != "paper":
            raise EvolevenError(
                f'{file} has no [grid]; add one, or for the paper\'s grid write preset = "paper"'
            )
        own["grid"] = {name: levels for name, levels in PAPER_GRID.items() if name not in given}
        given = {"preset": "paper", **given}
    source = source_of(flags, file)
    if recorded:
        recorded = {"defaults": 1, **recorded}
    study = validated(StudySettings, merged(recorded, {**own, "shared": given}), source)
    for name in study.grid.keys() & study.shared.keys():
        raise EvolevenError(f"{source}: {name} is in the grid, so it cannot also have one value")
    return study, objects


def plan(study: StudySettings, source: str = "settings") -> list[list[StudyRun]]:
    """The runs, in chains that differ in length alone, so that each continues the one before."""
    chains: dict[str, list[StudyRun]] = {}
    cells = list(product(*(range(len(levels)) for levels in study.grid.values())))
    for repeat, (number, levels) in product(range(study.runs), enumerate(cells, 1)):
        cell = {name: study.grid[name][at] for name, at in zip(study.grid, levels, strict=True)}
        identity = repr([repeat, *(pair for pair in cell.items() if pair[0] != "generations")])
        seed = {"seed": derive_seed(study.seed, identity) % 2**31}
        values = merged({"test_games": TEST_GAMES, **study.shared}, cell | seed)
        if study.defaults == 1:
            values = _defaults_of_version_1(values) | values
        settings = validated(EvolveSettings, values, source)
        if study.defaults > 1:
            settings.refuse_unused()
        trial = StudyRun(f"cell-{number:03}-run-{repeat + 1:02}", levels, repeat, settings)
        chains.setdefault(identity, []).append(trial)
    met = {trial.settings.opponents for chain in chains.values() for trial in chain}
    if len(met) > 1 and "opponents" not in study.grid:
        raise EvolevenError(f"{source}: the cells have different default opponents; name opponents")
    return [sorted(chain, key=lambda it: it.settings.generations) for chain in chains.values()]


def _defaults_of_version_1(values: Mapping[str, Any]) -> dict[str, Any]:
    """A stored study goes on with the budget, opponents and length that it began with."""
    skilled = values.get("expert") or values.get("genes") == "tactics"
    win_rate = float(str(values.get("win_rate") or 0).strip(" %"))
    defaults = {"expert": win_rate > 65, "opponents": ["expert" if skilled else "scripted"]}
    has_own_length = win_rate or values.get("league") or values.get("preset") == "paper"
    if values.get("surrogate", True) and not {"start", "genes", "preset"} & values.keys():
        defaults["guided"] = 0.4
    return defaults if has_own_length else defaults | {"generations": 64}


def study_inputs(
    path: Path, chains: list[list[StudyRun]], resume: bool, objects: Objects
) -> CellInputs:
    """Files are read once, when the study begins, so that a cell's runs all meet the same teams.

    This also finds a missing team or module in any cell before the first game.
    """
    resumed = resume and is_run(path)
    stored = load_run(path).checkpoint.state if resumed else None
    met = _opponents_met(path, chains) if resumed and not stored else {}
    inputs = {}
    for trial in (chain[0] for chain in chains if chain[0].repeat == 0):
        if stored:
            inputs[trial.cell] = Inputs.from_plain(
                stored[trial.cell], trial.settings, path, objects
            )
        else:
            inputs[trial.cell] = Inputs.load(trial.settings, {**objects, **met})
        compile_for(inputs[trial.cell], trial.settings)
    return inputs


def _opponents_met(path: Path, chains: list[list[StudyRun]]) -> dict[str, Team]:
    """A study of format 1 has no checkpoint, but each of its runs kept its opponents."""
    met: dict[str, Any] = {}
    for trial in (chain[0] for chain in chains):
        names = trial.settings.opponents
        if set(names) - met.keys() and (own := stored_inputs(path / trial.name, trial.settings)):
            met = dict(zip(names, own.pool, strict=False)) | met
    return met


def run_study(
    folder: RunFolder,
    chains: list[list[StudyRun]],
    inputs: CellInputs,
    evaluator: Evaluator,
    update: Update,
) -> None:
    """Narrow runs go to the workers whole. Others run here in turn, and share out their games."""
    path = folder.path
    if not folder.checkpoint.state:
        folder.save({cell: each.with_founders() for cell, each in inputs.items()}, [])
    away: list[list[StudyRun]] = []
    here: list[list[StudyRun]] = []
    for chain in chains:
        unfinished = [path / trial.name for trial in chain if not _finished(path / trial.name)]
        if unfinished:
            goes = _is_narrow(chain[0].settings) and not any(map(Path.exists, unfinished))
            (away if goes else here).append(chain)
    total = sum(map(len, chains))
    done = total - sum(map(len, away + here))
    update(done / total, f"{done} of {total} runs")
    brought_back = evaluator.workers.map(
        _run_elsewhere, away, (inputs[chain[0].cell] for chain in away)
    )
    for index, chain in enumerate(away + here):
        if index < len(away):
            for trial, files in zip(chain, next(brought_back), strict=True):
                _unpack(files, path / trial.name)
        else:
            _run_chain(path, chain, inputs[chain[0].cell], evaluator)
        done += len(chain)
        update(done / total, f"{done} of {total} runs")


def _finished(path: Path) -> bool:
    return (path / RESULT).exists()


def _is_narrow(settings: EvolveSettings) -> bool:
    return (settings.offspring + settings.rescored) * settings.games < NARROW_GAMES


def _run_chain(path: Path, chain: list[StudyRun], inputs: Inputs, evaluator: Evaluator) -> None:
    for before, trial in zip([None, *chain], chain, strict=False):
        if before and not (path / trial.name).exists():
            with _drafted(path / trial.name) as draft:
                skipped = shutil.ignore_patterns(RESULT, BEST, EARLIER, ".*")
                shutil.copytree(path / before.name, draft, ignore=skipped, dirs_exist_ok=True)
        if not _finished(path / trial.name):
            evolve_quietly(path / trial.name, trial.settings, inputs, evaluator)


def _run_elsewhere(chain: list[StudyRun], inputs: Inputs) -> list[dict[str, bytes]]:
    """Each run's files. A cluster's workers need not share a disk with the study."""
    with tempfile.TemporaryDirectory(prefix="evoleven-") as scratch:
        _run_chain(Path(scratch), chain, inputs, Evaluator(1))
        folders = [Path(scratch, trial.name) for trial in chain]
        return [
            {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*.*")}
            for folder in folders
        ]


def _unpack(files: dict[str, bytes], path: Path) -> None:
    if not path.exists():
        with _drafted(path) as draft:
            for name, content in files.items():
                (draft / name).parent.mkdir(exist_ok=True)
                write_atomically(draft / name, content)


@contextmanager
def _drafted(path: Path) -> Iterator[Path]:
    """A folder that takes the name `path` only once it is complete."""
    draft = path.with_name(f".{path.name}")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    yield draft
    draft.rename(path)
