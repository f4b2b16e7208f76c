"""Games saved as an animated GIF."""

import io
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw, ImageFont

from evoleven.base.errors import EvolevenError
from evoleven.base.files import write_atomically
from evoleven.base.outputs import MAKER, check_replaceable
from evoleven.deadend.game.dogs import AnyDogs
from evoleven.deadend.game.evaluation import ScoringSettings
from evoleven.deadend.game.stage import Point
from evoleven.deadend.game.stepping import Game
from evoleven.deadend.ui import scene

PIXELS, CAPTION_PIXELS = 320, 22
FRAMES_IN_A_STEP, FRAME_MS, PAUSE_MS = 4, 50, 700
MAX_STEPS = 1000
COLOURS = (
    *(scene.BACKGROUND, scene.FIELD, scene.EXIT, scene.DOG, scene.PLAYER),
    *scene.OUTCOME_COLOURS.values(),
)


def check_destination(path: Path) -> None:
    """Refuse another format, and a name that belongs to anything but a picture of ours."""
    if path.suffix.lower() != ".gif":
        raise EvolevenError(f"{path}: an animation is a GIF, so its name must end in .gif")
    check_replaceable(path)


def save_animation(path: Path, dogs: AnyDogs, settings: ScoringSettings, games: int) -> None:
    check_destination(path)
    if not 1 <= games <= MAX_STEPS:
        raise EvolevenError(f"an animation has from 1 to {MAX_STEPS} games, not {games}")
    # Played before any is drawn, so that too long a film is refused at once.
    moments = list(_moments(dogs, settings, games))
    view = scene.StagePicture(settings.stage, PIXELS)
    frames = (_frame(view, *moment) for moment in moments)
    durations = [PAUSE_MS if outcome else FRAME_MS for _, outcome, _ in moments]
    gif = io.BytesIO()
    options = {"duration": durations, "loop": 0, "comment": MAKER, "optimize": False}
    next(frames).save(gif, "GIF", save_all=True, append_images=frames, **options)
    write_atomically(path, gif.getvalue())


def _moments(
    dogs: AnyDogs, settings: ScoringSettings, games: int
) -> Iterator[tuple[list[Point], str | None, str]]:
    game = Game(dogs, stage=settings.stage, seed=settings.seed)
    steps = 0
    for number in range(1, games + 1):
        caption = f"Game {number} against {settings.player.upper()}"
        while not game.outcome:
            if (steps := steps + 1) > MAX_STEPS:
                raise EvolevenError(f"these games last over {MAX_STEPS} steps; animate fewer")
            before = scene.positions(game)
            game.autoplay(settings.player)
            for frame in range(FRAMES_IN_A_STEP):
                places = scene.between(before, scene.positions(game), frame / FRAMES_IN_A_STEP)
                yield places, None, caption
        yield scene.positions(game), game.outcome, f"{caption}: {scene.OUTCOME_WORDS[game.outcome]}"
        game.restart(dogs)


def _frame(
    view: scene.StagePicture, places: list[Point], outcome: str | None, text: str
) -> Image.Image:
    width, height = view.size
    image = Image.new("P", (width, height + CAPTION_PIXELS))
    image.putpalette([part for colour in COLOURS for part in ImageColor.getrgb(colour)])
    draw = ImageDraw.Draw(image)
    for kind, colour, (left, top, across, down) in view.shapes(places, outcome):
        getattr(draw, kind)((left, top, left + across - 1, top + down - 1), fill=colour)
    draw.text((scene.MARGIN, height - 6), text, scene.TEXT, ImageFont.load_default(15))
    return image
