"""Every setting of the game and of its measures. Lengths are in cm, speeds in cm a step."""

import math
from functools import lru_cache
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from evoleven.base.records import new
from evoleven.deadend.game.state import (
    MAX_CELLS,
    MAX_DOGS,
    MAX_HIDDEN,
    MAX_SQUARES,
    NEURON_WEIGHTS,
    OUTPUTS,
    StageRules,
)
from evoleven.ga.settings import RunSettings

Length = Annotated[float, Field(gt=0, le=1e6)]
Amount = Annotated[float, Field(ge=0, le=1e6)]
Point = tuple[float, float]

# The default starts: rows across the middle half of the stage, from 5/8 of its height downwards.
DOGS_IN_A_ROW = 4
MAX_ROWS = 4
FIRST_ROW, ROW_GAP, ROW_WIDTH = 10 / 16, 2.5 / 16, 8 / 16


class Stage(RunSettings):
    # So that a default of 16 is saved as 16.0, just as it is once read from a file.
    model_config = ConfigDict(validate_default=True)

    width: Length = 16
    height: Length = 16
    grid: float = Field(default=0.05, ge=1e-6)
    exit_width: Length = 4
    exit_x: Amount | None = None
    step_limit: int = Field(default=100, ge=1, le=10_000)

    player_radius: Length = 0.75
    player_speed: Length = 2
    repulsion: Amount = 3
    softening: float = Field(default=0.05, ge=1e-6, le=1e6)

    dog_count: int = Field(default=8, ge=1, le=MAX_DOGS)
    dog_starts: tuple[Point, ...] | None = None
    dog_size: Length = 1.5
    dog_speed: Length = 1.5
    follower_speed: Length = 1
    dogs_block: bool = False
    diagonal_dogs: bool = False
    kill_checks: int = Field(default=1, ge=1, le=100)

    hidden: int = Field(default=5, ge=1, le=MAX_HIDDEN)
    biases: bool = True
    input_range: float = Field(default=16, ge=1e-6, le=1e6)

    cell: Length = 1.5
    block: int = Field(default=50, ge=2, le=1000)
    interest_weights: tuple[Amount, Amount, Amount] = (1, 2, 1)
    interest_exponents: tuple[Length, Length, Length] = (0.5, 1, 4)
    shortest_life: int = Field(default=3, ge=0)

    @property
    def genome_length(self) -> int:
        return self.hidden * NEURON_WEIGHTS + OUTPUTS

    @property
    def exit_centre(self) -> float:
        return self.width / 2 if self.exit_x is None else self.exit_x

    @property
    def starts(self) -> tuple[Point, ...]:
        if self.dog_starts is not None:
            return self.dog_starts
        in_a_row = max(DOGS_IN_A_ROW, math.ceil(self.dog_count / MAX_ROWS))
        gap = self.width * ROW_WIDTH / DOGS_IN_A_ROW * min(1, 1.6 * DOGS_IN_A_ROW / in_a_row)
        # A third and a fourth row go above the first two, away from the player.
        heights = [FIRST_ROW - ROW_GAP * row for row in (0, 1, -1, -2)]
        starts = []
        for dog in range(self.dog_count):
            row, place = divmod(dog, in_a_row)
            beside = min(in_a_row, self.dog_count - row * in_a_row)
            x = self.width / 2 + gap * (place - (beside - 1) / 2)
            starts.append((x, self.height * heights[row]))
        return tuple(starts)

    def squares(self, length: float) -> int:
        return round(length / self.grid)

    @model_validator(mode="after")
    def _check_possible(self) -> Self:
        self._check_sizes()
        self._check_exit()
        self._check_starts()
        if not any(self.interest_weights):
            raise ValueError("interest_weights are all zero")
        if self.shortest_life >= self.step_limit:
            raise ValueError(f"step_limit must be above shortest_life ({self.shortest_life})")
        return self

    def _check_sizes(self) -> None:
        if self.squares(max(self.width, self.height)) > MAX_SQUARES:
            raise ValueError(f"a side has over {MAX_SQUARES} grid squares; make grid coarser")
        for name in ("player_radius", "player_speed", "dog_speed", "follower_speed", "cell"):
            if self.squares(getattr(self, name)) < 1:
                raise ValueError(f"{name} is less than one grid square ({self.grid:g} cm)")
        if max(2 * self.player_radius, self.dog_size) >= min(self.width, self.height):
            raise ValueError(
                f"a stage of {self.width:g} x {self.height:g} cm is too small for player and dogs"
            )
        if math.prod(self.cells()) > MAX_CELLS:
            raise ValueError(f"the stage has over {MAX_CELLS} cells; make cell larger")

    def _check_exit(self) -> None:
        left, right = (self.exit_centre + side * self.exit_width / 2 for side in (-1, 1))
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
            if self.dogs_block and any(gap < self.dog_size for gap in gaps):
                raise ValueError(f"{place}, on top of another, which dogs_block forbids")

    def cells(self) -> tuple[int, int]:
        """Columns and rows of the cells in which visits are counted."""
        size = self.squares(self.cell)
        return self.squares(self.width) // size + 1, self.squares(self.height) // size + 1


@lru_cache(maxsize=64)
def rules_of(stage: Stage) -> StageRules:
    squares = stage.squares
    columns, rows = stage.cells()
    rules = new(
        StageRules,
        width=squares(stage.width),
        height=squares(stage.height),
        square_cm=stage.grid,
        exit_x=squares(stage.exit_centre),
        exit_reach=squares(stage.exit_width / 2),
        step_limit=stage.step_limit,
        player_radius=squares(stage.player_radius),
        player_speed=squares(stage.player_speed),
        dog_count=stage.dog_count,
        dog_radius=squares(stage.dog_size / 2),
        dog_speed=squares(stage.dog_speed),
        follower_speed=squares(stage.follower_speed),
        dogs_block=stage.dogs_block,
        diagonal_dogs=stage.diagonal_dogs,
        kill_checks=stage.kill_checks,
        repulsion=stage.repulsion,
        softening_cm=stage.softening,
        hidden=stage.hidden,
        bias_input=stage.biases,
        input_scale=stage.grid / stage.input_range,
        cell_size=squares(stage.cell),
        cell_columns=columns,
        cell_count=columns * rows,
    )
    for dog, (x, y) in enumerate(stage.starts):
        rules.start_x[dog], rules.start_y[dog] = squares(x), squares(y)
    return rules
