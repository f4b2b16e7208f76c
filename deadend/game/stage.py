"""Every setting of the game and of its measures. Lengths are in cm, and times in seconds."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from evoleven.deadend.game.maps import Box, TileMap, read_map
from evoleven.deadend.game.state import (
    MAX_CELLS,
    MAX_DOGS,
    MAX_HIDDEN,
    MAX_SQUARES,
    NEURON_WEIGHTS,
    OUTPUTS,
)
from evoleven.ga.settings import RunSettings

Length = Annotated[float, Field(gt=0, le=1e6)]
Amount = Annotated[float, Field(ge=0, le=1e6)]
Share = Annotated[float, Field(gt=0, le=1)]
Point = tuple[float, float]

MAX_STEPS = 100_000
DOGS_IN_A_ROW = 4
# Rows of dogs are this many gaps below the first. A gap is this share of the room above the first.
ROWS, ROW_GAP = (0, 1, -1, -2), 2.5 / 6

# How the paper's stage differs from the default. It has no clock, so a step counts as a second.
PAPER_STAGE: dict[str, Any] = {
    "width": 16,
    "height": 16,
    "exit_width": 4,
    "steps_per_second": 1,
    "time_limit": 100,
    "any_direction": False,
    "player_speed": 2,
    "repulsion": 3,
    "dog_row": 10 / 16,
    "dog_spread": 8 / 16,
    "dog_scatter": 0,
    "dog_speed": 1.5,
    "follower_speed": 1,
    "dog_lag": 0,
    "dog_miss": 5,
    "dogs_block": False,
    "senses": "offsets",
    "input_range": 16,
}


class Stage(RunSettings):
    # So that a default of 44 is saved as 44.0, just as it is once read from a file.
    model_config = ConfigDict(validate_default=True)

    width: Length = 44
    height: Length = 44
    grid: float = Field(default=0.05, ge=1e-6)
    exit_width: Length = 6
    exit_x: Amount | None = None
    map: str | None = Field(default=None, repr=False)
    tile: Length = 2
    steps_per_second: int = Field(default=60, ge=1, le=1000)
    time_limit: Length = 30
    any_direction: bool = True

    player_radius: Length = 0.75
    player_speed: Length = 5
    repulsion: Amount = 10
    softening: float = Field(default=0.05, ge=1e-6, le=1e6)

    dog_count: int = Field(default=8, ge=1, le=MAX_DOGS)
    dog_starts: tuple[Point, ...] | None = None
    dog_row: Share = 0.82
    dog_spread: Share = 1
    dog_scatter: Amount = 3
    dog_size: Length = 1.5
    dog_speed: Length = 4.5
    follower_speed: Length = 2.5
    dog_lag: Amount = 0.3
    dog_miss: Amount = 12
    dogs_block: bool = True
    diagonal_dogs: bool = False
    kill_checks: int = Field(default=1, ge=1, le=100)

    hidden: int = Field(default=5, ge=1, le=MAX_HIDDEN)
    biases: bool = True
    senses: Literal["bearings", "offsets"] = "bearings"
    input_range: float = Field(default=4, ge=1e-6, le=1e6)

    cell: Length = 1.5
    block: int = Field(default=50, ge=2, le=1000)
    interest_weights: tuple[Amount, Amount, Amount] = (1, 2, 1)
    interest_exponents: tuple[Length, Length, Length] = (0.5, 1, 4)
    shortest_life: Amount = 3

    @property
    def genome_length(self) -> int:
        return self.hidden * NEURON_WEIGHTS + OUTPUTS

    @property
    def step_limit(self) -> int:
        return self.steps(self.time_limit)

    @property
    def tile_map(self) -> TileMap | None:
        return None if self.map is None else read_map(self.map)

    @property
    def walls(self) -> list[Box]:
        return [box.times(self.tile) for box in self.tile_map.wall_boxes] if self.tile_map else []

    @property
    def exits(self) -> list[Box]:
        """Where the player's centre has to be. Without a map, the one exit straddles the top."""
        if self.tile_map:
            return [box.times(self.tile) for box in self.tile_map.exits]
        middle = self.width / 2 if self.exit_x is None else self.exit_x
        return [Box(middle, self.height, self.exit_width, 2 * self.player_radius)]

    @property
    def starts(self) -> tuple[Point, ...]:
        if self.tile_map:
            places = [box.times(self.tile)[:2] for box in self.tile_map.dogs]
            return tuple(places[dog % len(places)] for dog in range(self.dog_count))
        if self.dog_starts is not None:
            return self.dog_starts
        in_a_row = max(DOGS_IN_A_ROW, math.ceil(self.dog_count / len(ROWS)))
        # A long row may be wider than `dog_spread`, but has to fit the stage.
        widest = max(self.dog_spread, min(1.6 * self.dog_spread, 0.8))
        gap = self.width * min(self.dog_spread / DOGS_IN_A_ROW, widest / in_a_row)
        heights = [self.dog_row - (1 - self.dog_row) * ROW_GAP * row for row in ROWS]
        starts = []
        for dog in range(self.dog_count):
            row, place = divmod(dog, in_a_row)
            beside = min(in_a_row, self.dog_count - row * in_a_row)
            x = self.width / 2 + gap * (place - (beside - 1) / 2)
            starts.append((x, self.height * heights[row]))
        return tuple(starts)

    def squares(self, length: float) -> int:
        return round(length / self.grid)

    def steps(self, seconds: float) -> int:
        return round(seconds * self.steps_per_second)

    def stride(self, speed: float) -> float:
        """Grid squares a step, which are whole unless movement is in any direction."""
        length = speed / self.steps_per_second
        return length / self.grid if self.any_direction else self.squares(length)

    def cells(self) -> tuple[int, int]:
        """Columns and rows of the cells in which visits are counted."""
        size = self.squares(self.cell)
        return self.squares(self.width) // size + 1, self.squares(self.height) // size + 1

    @model_validator(mode="wrap")
    @classmethod
    def _complete_and_check(cls, given: Any, build: Any) -> Self:
        if isinstance(given, cls):
            return given
        limit_in_steps = None
        if isinstance(given, Mapping) and "step_limit" in given:
            given = dict(given)
            limit_in_steps = given.pop("step_limit")
            if type(limit_in_steps) is not int or not 1 <= limit_in_steps <= MAX_STEPS:
                raise ValueError(f"step_limit must be a whole number from 1 to {MAX_STEPS}")
        stage = build(given)
        # The stage is frozen only for others. These settings follow from the rest.
        settled = vars(stage)
        if limit_in_steps:
            settled["time_limit"] = limit_in_steps / stage.steps_per_second
        if tiles := stage.tile_map:
            settled.update(width=tiles.columns * stage.tile, height=tiles.rows * stage.tile)
            settled["map"] = tiles.text
            if "dog_count" not in stage.model_fields_set:
                settled["dog_count"] = len(tiles.dogs)
        stage._check_possible()
        return stage

    def _check_possible(self) -> None:
        self._check_sizes()
        if self.map is None:
            self._check_exit()
            self._check_starts()
        else:
            self._check_tiles()
        if not any(self.interest_weights):
            raise ValueError("interest_weights are all zero")
        if self.step_limit > MAX_STEPS:
            raise ValueError(f"a game could last over {MAX_STEPS} steps; shorten time_limit")
        if self.steps(self.shortest_life) >= self.step_limit:
            raise ValueError(f"the time limit must be above shortest_life ({self.shortest_life:g})")

    def _check_sizes(self) -> None:
        if self.squares(max(self.width, self.height)) > MAX_SQUARES:
            raise ValueError(f"a side has over {MAX_SQUARES} grid squares; make grid coarser")
        for name in ("player_radius", "cell"):
            if self.squares(getattr(self, name)) < 1:
                raise ValueError(f"{name} is less than one grid square ({self.grid:g} cm)")
        for name in ("player_speed", "dog_speed", "follower_speed"):
            if self.stride(getattr(self, name)) < 0.01:
                raise ValueError(f"{name} is less than one grid square ({self.grid:g} cm) a step")
        if max(2 * self.player_radius, self.dog_size) >= min(self.width, self.height):
            raise ValueError(
                f"a stage of {self.width:g} x {self.height:g} cm is too small for player and dogs"
            )
        if math.prod(self.cells()) > MAX_CELLS:
            raise ValueError(f"the stage has over {MAX_CELLS} cells; make cell larger")

    def _check_tiles(self) -> None:
        if not self.any_direction:
            raise ValueError("a map needs any_direction = true")
        if not math.isclose(self.squares(self.tile) * self.grid, self.tile):
            raise ValueError(f"tile must be a whole number of grid squares ({self.grid:g} cm)")
        radii = self.squares(self.player_radius), self.squares(self.dog_size / 2)
        if 2 * max(radii) > self.squares(self.tile):
            raise ValueError(f"a tile of {self.tile:g} cm is too narrow for the player or a dog")
        if (
            self.stride(max(self.player_speed, self.dog_speed, self.follower_speed))
            > min(radii) / 2
        ):
            raise ValueError(
                "steps are so long that they could cross a wall; raise steps_per_second"
            )

    def _check_exit(self) -> None:
        left, right = self.exits[0].left, self.exits[0].left + self.exit_width
        if left < 0 or right > self.width:
            raise ValueError(
                f"the exit, from x = {left:g} to {right:g}, "
                f"does not fit a stage {self.width:g} cm wide"
            )
        if right < self.player_radius or left > self.width - self.player_radius:
            raise ValueError("the exit is so far into a corner that the player cannot reach it")

    def _check_starts(self) -> None:
        if len(self.starts) != self.dog_count:
            raise ValueError(
                f"dog_starts has {len(self.starts)} places, but dog_count is {self.dog_count}"
            )
        radius = self.dog_size / 2
        for dog, (x, y) in enumerate(self.starts, 1):
            place = f"dog {dog} would start at ({x:g}, {y:g})"
            if not (radius <= x <= self.width - radius and radius <= y <= self.height - radius):
                raise ValueError(f"{place}, which is not wholly on the stage")
            if y - radius < 2 * self.player_radius:
                raise ValueError(f"{place}, on the row where the player starts")
            gaps = [max(abs(x - u), abs(y - v)) for u, v in self.starts[: dog - 1]]
            if (
                self.dogs_block
                and not self.any_direction
                and any(gap < self.dog_size for gap in gaps)
            ):
                raise ValueError(f"{place}, on top of another, which dogs_block forbids")


def stored_stage(settings: Any) -> Any:
    """A stage's settings from a file. Those of format 1 have no clock, and are on the paper's."""
    if not isinstance(settings, Mapping) or "steps_per_second" in settings:
        return settings
    renamed = {"time_limit" if name == "step_limit" else name: it for name, it in settings.items()}
    return {**Stage().model_dump(mode="json"), **PAPER_STAGE, **renamed}
