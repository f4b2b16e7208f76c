"""Which dogs a person meets, and the file in which they are kept from one sitting to the next."""

from pathlib import Path

from pydantic import Field

from evoleven.base.errors import EvolevenError
from evoleven.deadend.game.dogs import AnyDogs, DogsSource, find_dogs, load_dogs
from evoleven.deadend.learn.band_rule import BandSettings
from evoleven.deadend.learn.learner import EVEN_BAND


class PlaySettings(BandSettings):
    band: tuple[float, float] = EVEN_BAND
    pace: float = Field(default=3, ge=0.1, le=60)  # steps a second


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
