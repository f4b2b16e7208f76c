"""What a moment of the game looks like, for the window and for animations alike."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from evoleven.deadend.game.maps import Box
from evoleven.deadend.game.stage import Point, Stage

BACKGROUND, FIELD, WALL, EXIT = "#14181d", "#26303a", "#5d6b79", "#f4f7f2"
DOG, DOG_EDGE, PLAYER, TEXT, FAINT = "#e69f00", "#14181d", "#56b4e9", "#f4f7f2", "#9aa7b3"
OUTCOME_COLOURS = {"kill": "#ff6b57", "escape": "#3fd69c", "time up": "#c9a6ff"}
OUTCOME_WORDS = {"kill": "Caught", "escape": "Escaped", "time up": "Outlasted them"}
MARGIN = 16


class Patch(NamedTuple):
    kind: Literal["rectangle", "ellipse"]
    colour: str
    box: tuple[int, int, int, int]  # left, top, width and height, in pixels


def between(before: list[Point], after: list[Point], share: float) -> list[Point]:
    pairs = zip(before, after, strict=True)
    return [(x + share * (u - x), y + share * (v - y)) for (x, y), (u, v) in pairs]


class StagePicture:
    """Fits a stage, whose longer side is `pixels` long, into a picture of `size`."""

    def __init__(self, stage: Stage, pixels: int) -> None:
        self.stage, self.scale = stage, pixels / max(stage.width, stage.height)
        width, height = (round(side * self.scale) for side in (stage.width, stage.height))
        self.size = width + 2 * MARGIN, height + 2 * MARGIN

    def pixel(self, place: Point) -> Point:
        return MARGIN + self.scale * place[0], MARGIN + self.scale * (self.stage.height - place[1])

    def scenery(self) -> Iterator[Patch]:
        """Back to front, over `BACKGROUND`."""
        stage = self.stage
        field = Box(stage.width / 2, stage.height / 2, stage.width, stage.height)
        # An exit in the top edge is a doorway of a set thickness.
        exits = stage.exits if stage.map else [stage.exits[0]._replace(height=MARGIN / self.scale)]
        for colour, boxes in (FIELD, [field]), (WALL, stage.walls), (EXIT, exits):
            for box in boxes:
                left, top = map(round, self.pixel((box.left, box.y + box.height / 2)))
                right, bottom = map(
                    round, self.pixel((box.left + box.width, box.y - box.height / 2))
                )
                yield Patch("rectangle", colour, (left, top, right - left, bottom - top))

    def dog(self, place: Point) -> list[Patch]:
        size = self.stage.dog_size
        return [
            Patch("rectangle", DOG_EDGE, self._square(place, size, grown=2)),
            Patch("rectangle", DOG, self._square(place, size)),
        ]

    def player(self, place: Point, outcome: str | None = None) -> Patch:
        colour = OUTCOME_COLOURS[outcome] if outcome else PLAYER
        return Patch("ellipse", colour, self._square(place, 2 * self.stage.player_radius))

    def figures(self, everyone: list[Point], outcome: str | None = None) -> list[Patch]:
        player, *dogs = everyone
        return [*(patch for dog in dogs for patch in self.dog(dog)), self.player(player, outcome)]

    def _square(self, centre: Point, length: float, grown: int = 0) -> tuple[int, int, int, int]:
        (x, y), side = self.pixel(centre), max(round(self.scale * length), 1)
        left, top = round(x - side / 2) - grown // 2, round(y - side / 2) - grown // 2
        return left, top, side + grown, side + grown
