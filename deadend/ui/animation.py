"""Games as moving pictures: a GIF of several, or an SVG of one."""

import io
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment
from PIL import Image, ImageColor, ImageDraw, ImageFont

from evoleven.base.errors import EvolevenError
from evoleven.base.files import write_atomically
from evoleven.base.outputs import MAKER, check_replaceable
from evoleven.deadend.game.dogs import AnyDogs
from evoleven.deadend.game.evaluation import ScoringSettings
from evoleven.deadend.game.films import films
from evoleven.deadend.game.stage import Point, Stage
from evoleven.deadend.ui import scene
from evoleven.deadend.ui.saved_game import natural_pace

PIXELS, CAPTION_PIXELS = 320, 22
FRAMES_A_SECOND, PAUSE_SECONDS = 20, 1
MAX_FRAMES = 7000
COLOURS = (
    *(scene.BACKGROUND, scene.FIELD, scene.WALL, scene.EXIT, scene.DOG, scene.PLAYER),
    *scene.OUTCOME_COLOURS.values(),
)


def check_destination(path: Path) -> None:
    """Refuse another format, and a name that belongs to anything but a picture of ours."""
    if path.suffix.lower() != ".gif":
        raise EvolevenError(f"{path}: an animation is a GIF, so its name must end in .gif")
    check_replaceable(path)


def save_animation(path: Path, dogs: AnyDogs, settings: ScoringSettings, games: int) -> None:
    check_destination(path)
    if not 1 <= games <= MAX_FRAMES:
        raise EvolevenError(f"an animation has from 1 to {MAX_FRAMES} games, not {games}")
    # Played before any is drawn, so that too long a film is refused at once.
    moments = list(islice(_moments(dogs, settings, games), MAX_FRAMES + 1))
    if len(moments) > MAX_FRAMES:
        raise EvolevenError(
            f"these games last over {MAX_FRAMES // FRAMES_A_SECOND} s; animate fewer"
        )
    view = scene.StagePicture(settings.stage, PIXELS)
    scenery = Image.new("P", (view.size[0], view.size[1] + CAPTION_PIXELS))
    scenery.putpalette([part for colour in COLOURS for part in ImageColor.getrgb(colour)])
    _paint(scenery, view.scenery())
    font = ImageFont.load_default(15)

    def frame(everyone: list[Point], outcome: str | None, caption: str) -> Image.Image:
        draw = _paint(image := scenery.copy(), view.figures(everyone, outcome))
        draw.text((scene.MARGIN, view.size[1] - 6), caption, scene.TEXT, font)
        return image

    frames = (frame(*moment) for moment in moments)
    durations = [1000 * (PAUSE_SECONDS if it else 1 / FRAMES_A_SECOND) for _, it, _ in moments]
    gif = io.BytesIO()
    options = {"duration": durations, "loop": 0, "comment": MAKER, "optimize": False}
    next(frames).save(gif, "GIF", save_all=True, append_images=frames, **options)
    write_atomically(path, gif.getvalue())


def _moments(
    dogs: AnyDogs, settings: ScoringSettings, games: int
) -> Iterator[tuple[list[Point], str | None, str]]:
    frames_in_a_step = FRAMES_A_SECOND / natural_pace(settings.stage)
    for number, film in enumerate(islice(films(dogs, settings, FRAMES_A_SECOND), games), 1):
        caption = f"Game {number} against {str(settings.player).partition(' #')[0]}"
        for (start, before), (end, after) in pairwise(zip(film.steps, film.frames, strict=True)):
            count = round(end * frames_in_a_step) - round(start * frames_in_a_step)
            for frame in range(count):
                yield scene.between(before, after, frame / count), None, caption
        yield film.frames[-1], film.outcome, f"{caption}: {scene.OUTCOME_WORDS[film.outcome]}"


def _paint(image: Image.Image, patches: Iterable[scene.Patch]) -> ImageDraw.ImageDraw:
    draw = ImageDraw.Draw(image)
    for kind, colour, (left, top, across, down) in patches:
        getattr(draw, kind)((left, top, left + max(across - 1, 0), top + max(down - 1, 0)), colour)
    return draw


def moving_picture(stage: Stage, game: dict[str, Any]) -> str:
    """One of a result's games to watch, as an SVG that plays over and over."""
    view = scene.StagePicture(stage, PIXELS)
    paths: list[Any] = [
        [tuple(map(float, at.split(","))) for at in path.split(";")] for path in game["paths"]
    ]
    moments = np.array(game["steps"].split(), float) / natural_pace(stage)
    seconds = moments[-1] + PAUSE_SECONDS

    def body(path: list[Any], patches: list[scene.Patch]) -> dict[str, Any]:
        pixels = np.array([view.pixel(at) for at in [*path, path[-1]]])
        track = " ".join(f"{x:.1f},{y:.1f}" for x, y in pixels)
        shifts = ";".join(f"{x:.1f},{y:.1f}" for x, y in pixels - pixels[0])
        return {"patches": patches, "track": track, "shifts": shifts}

    player, *dogs = paths
    template = (files("evoleven.deadend.ui") / "game.svg").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True)
        .from_string(template)
        .render(
            size=view.size,
            background=scene.BACKGROUND,
            scenery=view.scenery(),
            bodies=[
                *(body(it, view.dog(it[0])) for it in dogs),
                body(player, [view.player(player[0])]),
            ],
            seconds=seconds,
            times=";".join(f"{time / seconds:.4f}" for time in [*moments, seconds]),
            end=view.pixel(player[-1]),
            end_time=f"{moments[-1] / seconds:.4f}",
            end_colour=scene.OUTCOME_COLOURS[game["outcome"]],
        )
    )
