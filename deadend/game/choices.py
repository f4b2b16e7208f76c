"""From what a user writes to checked settings: presets, stage files and player functions."""

import os
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.files import validated
from evoleven.base.paths import user_path
from evoleven.deadend.game.dogs import FOLLOWERS, UNTRAINED, nets_of
from evoleven.deadend.game.own_players import OwnPlayer, player_from_file, player_from_function
from evoleven.deadend.game.simulator import PLAYERS, AnyPlayer, ChaseSimulator
from evoleven.deadend.game.stage import PAPER_STAGE, Stage
from evoleven.ga.settings import Model, RunSettings, read_toml, source_of

PAPER = "paper"
PRESETS = ("default", PAPER)
SHIPPED_STAGES = Path(__file__).with_name("stages")
# A map decides these.
DRAWN = ("width", "height", "exit_width", "exit_x", "dog_starts", "dog_row", "dog_spread")
TRIAL_GAMES = 3

# A stage's name or file, settings to change, which may name a stage under "base".
StageSource = str | os.PathLike[str] | Mapping[str, Any] | Stage
# A computer player's name, a function, or "FILE.py" or "FILE.py:FUNCTION".
PlayerSource = str | os.PathLike[str] | Callable[[Any], Any]


def _named_stage(name: str | os.PathLike[str], folder: Path) -> dict[str, Any]:
    files = {file.stem: file for file in sorted(SHIPPED_STAGES.glob("*.toml"))}
    built_in: dict[Any, dict[str, Any]] = {"open": {}, PAPER: PAPER_STAGE}
    if name in built_in:
        return built_in[name]
    file = files.get(name) if isinstance(name, str) else None
    file = file or folder / user_path(name)
    if not file.exists():
        hint = suggestion(str(name), [*built_in, *files])
        raise EvolevenError(f"no stage or file is called {str(name)!r}; {hint}")
    settings = read_toml(file)
    # A stage is written the same way in a file of its own as in a config.
    if settings.keys() == {"stage"} and isinstance(settings["stage"], dict):
        settings = settings["stage"]
    if not settings:
        raise EvolevenError(f"{file}: holds neither a map nor a setting")
    if settings.get("base", "open") not in [*built_in, *files]:
        raise EvolevenError(f"{file}: base must be one of {', '.join([*built_in, *files])}")
    settings = _restaged({}, settings, folder, file)
    validated(Stage, settings, file)
    return settings


def _restaged(
    below: Mapping[str, Any], change: Any, folder: Path, source: object = "stage"
) -> dict[str, Any]:
    """A whole stage, or a new map, replaces `below`. Other settings go on top of it."""
    if isinstance(change, Stage):
        return change.model_dump()
    if isinstance(change, str | os.PathLike):
        return _named_stage(change, folder)
    if not isinstance(change, Mapping):
        raise EvolevenError(f"stage: {reprlib.repr(change)} is not a name, a file or settings")
    change = dict(change)
    if "base" in change:
        below = _restaged({}, str(change.pop("base")), folder)
    elif change.get("map") not in (None, below.get("map")):
        below = {name: value for name, value in below.items() if name != "dog_count"}
    settings = {**below, **change}
    if "time_limit" in change and "step_limit" not in change:
        settings.pop("step_limit", None)
    # All the settings of a stage, as they are saved, are no attempt to overrule its map.
    if settings.get("map") is not None and change.keys() != Stage.model_fields.keys():
        for name in filter(change.__contains__, DRAWN):
            raise EvolevenError(f"{source}: {name} cannot be set, since the map decides it")
    return settings


def find_player(source: Any, folder: Path = Path()) -> AnyPlayer:
    if callable(source):
        return player_from_function(source)
    text = str(source)
    if text.lower() in PLAYERS:
        return text.lower()
    file, colon, function = text.rpartition(":")
    if not (colon and file.endswith(".py")):
        file, function = text, ""
    if not file.endswith(".py"):
        hint = suggestion(text.lower(), [*PLAYERS, "FILE.py:FUNCTION"])
        raise EvolevenError(f"no player is called {reprlib.repr(source)}; {hint}")
    return player_from_file(folder / user_path(file), function)


def _fingerprinted(player: AnyPlayer, stage: Stage) -> AnyPlayer:
    """A function is known by how it plays a few set games, which any edit that matters changes."""
    if not isinstance(player, OwnPlayer):
        return player

    def trial() -> str:
        simulator, digest = ChaseSimulator(stage, player), sha256()
        for dogs in FOLLOWERS, UNTRAINED:
            simulator.set_dogs(nets_of(dogs, stage, 0))
            digest.update(repr(simulator.play(games=TRIAL_GAMES)[0].tolist()).encode())
        return digest.hexdigest()[:8]

    first = trial()
    # One with a generator of its own never plays alike, and has only its name.
    return replace(player, fingerprint=first) if trial() == first else player


def _check_player(player: Any) -> AnyPlayer:
    if isinstance(player, OwnPlayer) or (isinstance(player, str) and player in PLAYERS):
        return player
    # A run's folder only names a function, and never makes us run one.
    raise ValueError(
        f"{reprlib.repr(player)} is not one of {', '.join(PLAYERS)}; give your own player again"
    )


PlayerSetting = Annotated[AnyPlayer, PlainValidator(_check_player), PlainSerializer(str)]


def choose_settings(
    model: type[Model],
    flags: Mapping[str, Any],
    config: Path | None = None,
    recorded: Mapping[str, Any] | None = None,
) -> Model:
    """Flags override the config, which overrides what a run or some dogs have `recorded`.

    Files that a config names are looked for beside it.
    """
    given = {name: value for name, value in flags.items() if value is not None}
    layers = [(read_toml(config), config.parent)] if config else []
    layers.append((given, Path()))
    settings, source = dict(recorded or {}), source_of(flags, config)
    stage = settings.get("stage", {})
    preset = next((it["preset"] for it, _ in reversed(layers) if "preset" in it), PRESETS[0])
    if preset not in PRESETS:
        raise EvolevenError(f"unknown preset {preset!r}; {suggestion(str(preset), PRESETS)}")
    if preset == PAPER:
        # Dogs that learnt on a variant of the paper's stage keep it.
        stage = PAPER_STAGE if stage.get("any_direction", True) else stage
        settings |= {"rule": PAPER} if "rule" in model.model_fields else {}
    for layer, folder in layers:
        stage = _restaged(stage, layer.get("stage", {}), folder)
    settings["stage"] = stage = validated(_Staged, {"stage": stage}, source).stage
    for layer, folder in layers:
        settings |= {name: it for name, it in layer.items() if name not in ("stage", "preset")}
        for name in {"player", "players"} & layer.keys() & model.model_fields.keys():
            settings[name] = _found_players(layer[name], name == "players", stage, folder)
    return validated(model, settings, source)


class _Staged(RunSettings):
    stage: Stage


def _found_players(given: Any, several: bool, stage: Stage, folder: Path) -> Any:
    listed = several and isinstance(given, Sequence) and not isinstance(given, str)
    found = [
        _fingerprinted(find_player(it, folder), stage) for it in (given if listed else [given])
    ]
    return found if several else found[0]
