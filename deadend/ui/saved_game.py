"""Which dogs a person meets, and the file in which they are kept from one sitting to the next."""

from pathlib import Path

from pydantic import Field

from evoleven.base.errors import EvolevenError
from evoleven.base.paths import unused_path
from evoleven.deadend.game.dogs import AnyDogs, Dogs, DogsSource, find_dogs, load_dogs
from evoleven.deadend.game.stage import Stage
from evoleven.deadend.learn.band_rule import BandSettings
from evoleven.deadend.learn.learner import EVEN_BAND
from evoleven.ga.opponents.request import WinBand
from evoleven.ga.runs import is_run

# For the paper's stage, whose steps have no length of their own.
SLOWEST_PACE = 3


def natural_pace(stage: Stage) -> float:
    """Steps in a second of real time."""
    return max(stage.steps_per_second, SLOWEST_PACE)


class PlaySettings(BandSettings):
    band: WinBand = EVEN_BAND
    pace: float = Field(default_factory=lambda it: natural_pace(it["stage"]), ge=0.1, le=1000)


def dogs_to_meet(dogs: DogsSource | None, save: Path | None) -> AnyDogs | None:
    """The dogs named, or else those in the save file. Other dogs never overwrite that file."""
    found = None if dogs is None else find_dogs(dogs)
    if save is None:
        return found
    if not save.exists():
        if not save.parent.is_dir():
            raise EvolevenError(f"cannot save to {save}: there is no folder {save.parent}")
        return found
    if save.is_dir():
        raise EvolevenError(f"{save} is a folder; name a file to save the dogs in")
    saved = load_dogs(save)
    if found is not None and found != saved:
        raise EvolevenError(f"{save} holds other dogs; save to a new file, or go on with those")
    return saved


class SaveSlot:
    """Replaces only the dogs that this sitting went on from. Otherwise it moves to a free name.

    So a run's tested dogs stay, and so do dogs of another stage, and a file that someone has
    edited or written meanwhile.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known = load_dogs(path) if path.exists() else None

    def load(self) -> Dogs:
        self._known = load_dogs(self.path)
        return self._known

    def save(self, dogs: Dogs) -> None:
        if self.path.exists() and not self._may_replace(dogs):
            self.path = unused_path(self.path)
        dogs.save(self.path)
        self._known = dogs

    def _may_replace(self, dogs: Dogs) -> bool:
        try:
            there = load_dogs(self.path)
        except EvolevenError:
            return False
        tested = self.path.name in ("best.json", "start.json") and any(
            map(is_run, self.path.resolve().parents)
        )
        return there == self._known and there.stage == dogs.stage and not tested
