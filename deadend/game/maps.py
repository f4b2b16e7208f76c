"""A stage drawn in characters: its walls, its exits, and where the player and the dogs start."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evoleven.base.records import new
from evoleven.deadend.game.state import MAX_DOGS, MAX_EXITS, MAX_MAP_SIDE, MAX_TILES, Terrain
from evoleven.deadend.game.ways import UNREACHED, count_tiles_away

WALL, FLOOR, EXIT, PLAYER, DOG = "#.EPD"
LEGEND = "# for a wall, . for floor, E for an exit, P for the player's start and D for a dog's"


class Box(NamedTuple):
    """A rectangle, by its centre and its sides."""

    x: float
    y: float
    width: float
    height: float

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    def times(self, scale: float) -> "Box":
        return Box(*(scale * value for value in self))


class TileMap:
    """Lengths are in tiles. Faults are raised as ValueError, for Pydantic to report."""

    def __init__(self, text: str) -> None:
        lines = _lines_of(text)
        self.text = "\n".join(lines)
        self.rows, self.columns = len(lines), len(lines[0])
        self._tiles = np.pad([list(line) for line in reversed(lines)], 1, constant_values=WALL)
        self.wall_boxes = _stacked(_boxes(lines, WALL + "+"))
        self.dogs = _boxes(lines, DOG)
        self.exits = _stacked(_boxes(lines, EXIT + "+"))
        for things, name, most in (self.dogs, "dogs", MAX_DOGS), (self.exits, "exits", MAX_EXITS):
            if len(things) > most:
                raise ValueError(f"the map has {len(things)} {name}, and at most {most} fit")
        self.terrain = self._new_terrain()
        self.tiles_away = np.array([self._tiles_away_from(box) for box in self.exits])
        self._check_ways()

    @property
    def straight_run(self) -> float:
        """From a start to its nearest exit, on average, in steps along rows and columns."""
        return float(self.tiles_away[:, self._all(PLAYER)].min(axis=0).mean())

    def _all(self, letter: str) -> NDArray[np.intp]:
        return np.flatnonzero(self._tiles == letter)

    def _new_terrain(self) -> Terrain:
        walls, starts = self._tiles == WALL, self._all(PLAYER)
        terrain = new(Terrain, columns=self.columns + 2, tile_count=walls.size)
        terrain.walls[: walls.size] = walls.ravel()
        terrain.walls_so_far[: walls.size] = walls.cumsum(0).cumsum(1).ravel()
        terrain.starts[: len(starts)], terrain.start_count = starts, len(starts)
        return terrain

    def _tiles_away_from(self, box: Box) -> NDArray[np.int16]:
        rows, columns = np.indices(self._tiles.shape) - 0.5
        inside = (abs(columns - box.x) < box.width / 2) & (abs(rows - box.y) < box.height / 2)
        goals = np.flatnonzero(inside).tolist()
        tiles_away = np.zeros(MAX_TILES, np.int16)
        count_tiles_away(self.terrain, goals + [0] * MAX_TILES, len(goals), tiles_away)
        return tiles_away

    def _check_ways(self) -> None:
        reached = self.tiles_away < UNREACHED
        for tile in self._all(PLAYER):
            if not reached[:, tile].any():
                raise ValueError(f"walls leave no way to an exit from the P {self._place(tile)}")
        players_exits = reached[:, self._all(PLAYER)].any(axis=1)
        for letter in EXIT, DOG:
            for tile in self._all(letter):
                if not reached[players_exits, tile].any():
                    raise ValueError(
                        f"walls cut the {letter} {self._place(tile)} off from the player"
                    )

    def _place(self, tile: int) -> str:
        row, column = divmod(int(tile), self.columns + 2)
        return f"in row {self.rows + 1 - row}, column {column} of the map"


@lru_cache(maxsize=64)
def read_map(text: str) -> TileMap:
    return TileMap(text)


def _lines_of(text: str) -> list[str]:
    """Top row first. Indents, empty lines and the case of letters mean nothing."""
    lines = [line.strip().upper() for line in text.splitlines() if line.strip()]
    if max([len(lines), *map(len, lines)]) > MAX_MAP_SIDE:
        raise ValueError(f"a map has at most {MAX_MAP_SIDE} rows and {MAX_MAP_SIDE} columns")
    for row, line in enumerate(lines, 1):
        if odd := re.search(f"[^{WALL}{FLOOR}{EXIT}{PLAYER}{DOG}]", line):
            place = f"row {row}, column {odd.end()} of the map"
            raise ValueError(f"{place} is {odd[0]!r}; use {LEGEND}")
        if len(line) != len(lines[0]):
            raise ValueError(
                f"row {row} of the map has {len(line)} tiles, but the first has {len(lines[0])}"
            )
    for letter in EXIT, PLAYER, DOG:
        if not any(letter in line for line in lines):
            raise ValueError(f"the map has no {letter}; use {LEGEND}")
    return lines


def _boxes(lines: list[str], pattern: str) -> list[Box]:
    """A box for each match within a row, in reading order."""
    return [
        Box(sum(run.span()) / 2, len(lines) - row - 0.5, len(run[0]), 1)
        for row, line in enumerate(lines)
        for run in re.finditer(pattern, line)
    ]


def _stacked(boxes: list[Box]) -> list[Box]:
    """Boxes from the top down, with those of one width that lie on each other made one."""
    by_bottom: dict[tuple[float, float, float], Box] = {}
    for box in boxes:
        above = by_bottom.pop((box.x, box.width, box.y + 0.5), None)
        whole = above._replace(y=above.y - 0.5, height=above.height + 1) if above else box
        by_bottom[box.x, box.width, box.y - 0.5] = whole
    return list(by_bottom.values())
