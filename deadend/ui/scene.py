"""What a moment of the game looks like, for the window and for animations alike."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from evoleven.deadend.game.stage import Point, Stage
from evoleven.deadend.game.stepping import Game

BACKGROUND, FIELD, EXIT = "#14181d", "#26303a", "#f4f7f2"
DOG, DOG_EDGE, PLAYER, TEXT, FAINT = "#e69f00", "#14181d", "#56b4e9", "#f4f7f2", "#9aa7b3"
OUTCOME_COLOURS = {"kill": "#ff6b57", "escape": "#3fd69c", "time up": "#3fd69c"}
OUTCOME_WORDS = {"kill": "Caught", "escape": "Escaped", "time up": "Outlasted them"}
MARGIN = 16


class Shape(NamedTuple):
    kind: Literal["rectangle", "ellipse"]
    colour: str
    box: tuple[int, int, int, int]  # left, top, width and height, in pixels


def positions(game: Game) -> list[Point]:
    """The player, then the dogs."""
    return [game.player, *game.dogs]


def between(before: list[Point], after: list[Point], share: float) -> list[Point]:
    pairs = zip(before, after, strict=True)
    return [(x + share * (u - x), y + share * (v - y)) for (x, y), (u, v) in pairs]


class StagePicture:
    """Fits a stage, whose longer side is `pixels` long, into a picture of `size`."""

    def __init__(self, stage: Stage, pixels: int) -> None:
        self.stage, self.scale = stage, pixels / max(stage.width, stage.height)
        width, height = (round(side * self.scale) for side in (stage.width, stage.height))
        self.size = width + 2 * MARGIN, height + 2 * MARGIN

    def shapes(self, places: list[Point], outcome: str | None = None) -> Iterator[Shape]:
        """Back to front, over `BACKGROUND`."""
        stage, (player, *dogs) = self.stage, places
        middle = stage.width / 2, stage.height / 2
        yield Shape("rectangle", FIELD, self._box(middle, stage.width, stage.height))
        doorway = self._box(
            (stage.exit_centre, stage.height), stage.exit_width, MARGIN / self.scale
        )
        yield Shape("rectangle", EXIT, doorway)
        for dog in dogs:
            for colour, side in (DOG_EDGE, stage.dog_size), (DOG, 0.9 * stage.dog_size):
                yield Shape("rectangle", colour, self._box(dog, side, side))
        colour, side = OUTCOME_COLOURS[outcome] if outcome else PLAYER, 2 * stage.player_radius
        yield Shape("ellipse", colour, self._box(player, side, side))

    def _box(self, centre: Point, width: float, height: float) -> tuple[int, int, int, int]:
        left, top = centre[0] - width / 2, self.stage.height - centre[1] - height / 2
        x, y, across, down = (round(self.scale * value) for value in (left, top, width, height))
        return MARGIN + x, MARGIN + y, max(across, 1), max(down, 1)
