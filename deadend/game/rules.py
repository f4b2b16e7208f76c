"""A stage as the record that compiled code reads."""

import math
from functools import lru_cache

import numpy as np

from evoleven.base.records import new
from evoleven.deadend.game.stage import Stage
from evoleven.deadend.game.state import TRAIL_POINTS, StageRules


@lru_cache(maxsize=64)
def rules_of(stage: Stage) -> StageRules:
    squares, (columns, rows) = stage.squares, stage.cells()
    lag_steps = stage.dog_lag * stage.steps_per_second
    way_out = stage.tile_map.straight_run * stage.tile if stage.tile_map else stage.height
    rules = new(
        StageRules,
        width=squares(stage.width),
        height=squares(stage.height),
        square_cm=stage.grid,
        steps_per_second=stage.steps_per_second,
        step_limit=stage.step_limit,
        straight_run=way_out / stage.player_speed * stage.steps_per_second,
        trail_gap=math.ceil(stage.step_limit / (TRAIL_POINTS - 1)),
        any_direction=stage.any_direction,
        player_radius=squares(stage.player_radius),
        player_speed=stage.stride(stage.player_speed),
        dog_count=stage.dog_count,
        dog_radius=squares(stage.dog_size / 2),
        dog_speed=stage.stride(stage.dog_speed),
        follower_speed=stage.stride(stage.follower_speed),
        dog_response=-math.expm1(-1 / lag_steps) if lag_steps else 1,
        dog_miss=squares(stage.dog_miss),
        dog_scatter=squares(stage.dog_scatter),
        dogs_block=stage.dogs_block,
        diagonal_dogs=stage.diagonal_dogs,
        kill_checks=stage.kill_checks,
        repulsion=stage.repulsion,
        softening_cm=stage.softening,
        hidden=stage.hidden,
        bias_input=stage.biases,
        bearings=stage.senses == "bearings",
        input_range=stage.input_range / stage.grid,
        input_scale=stage.grid / stage.input_range,
        cell_size=squares(stage.cell),
        cell_columns=columns,
        cell_count=columns * rows,
        exit_count=len(stage.exits),
    )
    for dog, (x, y) in enumerate(stage.starts):
        rules.start_x[dog], rules.start_y[dog] = squares(x), squares(y)
    for door, box in zip(rules.exits, stage.exits, strict=False):
        lengths = box.x, box.y, box.width / 2, box.height / 2
        door.x, door.y, door.reach_x, door.reach_y = np.array(list(map(squares, lengths)))
    if tiles := stage.tile_map:
        rules.terrain = tiles.terrain
        rules.terrain.tile_size = np.float32(squares(stage.tile))
        for door, tiles_away in zip(rules.exits, tiles.tiles_away, strict=False):
            door.tiles_away[:] = tiles_away
    return rules
