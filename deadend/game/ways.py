"""Moving about a stage: keeping off its walls, and finding the way round them.

A goal has a table of how many tiles each tile is away from it. Whoever has no wall in the rectangle
between themselves and the goal heads straight for it, and anyone else for a neighbouring tile that
is nearer. Bodies meet walls as circles, so that they slip round corners.
"""

from typing import Any

import numpy as np

from evoleven.base.jit import inlined, kernel
from evoleven.deadend.game.state import ONE, ZERO, Pair, StageRules, Terrain

UNREACHED = 30_000
HALF = np.float32(0.5)
TINY = np.float32(1e-6)


@inlined
def norm(x: np.float32, y: np.float32) -> np.float32:
    """A length that is safe to divide by."""
    return max(np.sqrt(x * x + y * y), TINY)


@inlined
def at_most_one(x: np.float32, y: np.float32) -> Pair:
    scale = ONE / max(norm(x, y), ONE)
    return x * scale, y * scale


@inlined
def within(position: np.float32, radius: np.float32, side: np.float32) -> np.float32:
    return min(max(position, radius), side - radius)


@inlined
def _column_and_row(terrain: Terrain, x: np.float32, y: np.float32) -> tuple[int, int]:
    return int(x / terrain.tile_size) + 1, int(y / terrain.tile_size) + 1


@inlined
def tile_at(terrain: Terrain, x: np.float32, y: np.float32) -> int:
    column, row = _column_and_row(terrain, x, y)
    return row * terrain.columns + column


@inlined
def _centre(terrain: Terrain, column: int, row: int) -> Pair:
    size = terrain.tile_size
    return (np.float32(column) - HALF) * size, (np.float32(row) - HALF) * size


@inlined
def centre_of(terrain: Terrain, tile: int) -> Pair:
    return _centre(terrain, tile % terrain.columns, tile // terrain.columns)


@kernel
def count_tiles_away(terrain: Terrain, queue: Any, goals: int, tiles_away: Any) -> None:
    """Breadth first, from the `goals` tiles with which `queue` begins."""
    for tile in range(terrain.tile_count):
        tiles_away[tile] = UNREACHED
    for goal in range(goals):
        tiles_away[queue[goal]] = 0
    done, queued = 0, goals
    while done < queued:
        tile = int(queue[done])
        done += 1
        for beside in (tile - 1, tile + 1, tile - terrain.columns, tile + terrain.columns):
            if tiles_away[beside] == UNREACHED and not terrain.walls[beside]:
                tiles_away[beside] = tiles_away[tile] + 1
                queue[queued] = beside
                queued += 1


@inlined
def is_open(terrain: Terrain, x: np.float32, y: np.float32, u: np.float32, v: np.float32) -> bool:
    """Whether the rectangle between two points on the stage is free of walls."""
    left, bottom = _column_and_row(terrain, min(x, u), min(y, v))
    right, top = _column_and_row(terrain, max(x, u), max(y, v))
    walls, above, below = (
        terrain.walls_so_far,
        top * terrain.columns,
        (bottom - 1) * terrain.columns,
    )
    up_to_right = walls[above + right] - walls[below + right]
    return bool(up_to_right == walls[above + left - 1] - walls[below + left - 1])


@inlined
def _nearer_side(tiles_away: Any, tile: int, stride: int) -> int:
    here = tiles_away[tile]
    return 1 if tiles_away[tile + stride] < here else -int(tiles_away[tile - stride] < here)


@inlined
def way_to(terrain: Terrain, tiles_away: Any, start: Pair, goal: Pair) -> Pair:
    """The offset from `start` to `goal`, turned to point along the way round any walls."""
    (x, y), (u, v) = start, goal
    if not terrain.columns or is_open(terrain, x, y, u, v):
        return u - x, v - y
    column, row = _column_and_row(terrain, x, y)
    tile = row * terrain.columns + column
    across, up = _nearer_side(tiles_away, tile, 1), _nearer_side(tiles_away, tile, terrain.columns)
    if terrain.walls[tile + across + up * terrain.columns]:
        up = 0
    next_x, next_y = _centre(terrain, column + across, row + up)
    scale = norm(u - x, v - y) / norm(next_x - x, next_y - y)
    return (next_x - x) * scale, (next_y - y) * scale


@inlined
def _off_walls(terrain: Terrain, x: np.float32, y: np.float32, radius: np.float32) -> Pair:
    """A body is no wider than a tile, so it can touch only two neighbours and one corner."""
    column, row = _column_and_row(terrain, x, y)
    tile, half = row * terrain.columns + column, terrain.tile_size * HALF
    middle_x, middle_y = _centre(terrain, column, row)
    side_x, side_y = (1 if x > middle_x else -1), (1 if y > middle_y else -1)
    edge_x, edge_y = middle_x + half * np.float32(side_x), middle_y + half * np.float32(side_y)
    wall_x, wall_y = terrain.walls[tile + side_x], terrain.walls[tile + side_y * terrain.columns]
    if wall_x and abs(edge_x - x) < radius:
        x = edge_x - radius * np.float32(side_x)
    if wall_y and abs(edge_y - y) < radius:
        y = edge_y - radius * np.float32(side_y)
    if terrain.walls[tile + side_x + side_y * terrain.columns]:
        gap = norm(x - edge_x, y - edge_y)
        if gap < radius:
            return edge_x + (x - edge_x) * radius / gap, edge_y + (y - edge_y) * radius / gap
    return x, y


@inlined
def allowed(rules: StageRules, x: np.float32, y: np.float32, radius: np.float32) -> Pair:
    """The nearest place at which a body is wholly on the stage, and in no wall."""
    x, y = within(x, radius, rules.width), within(y, radius, rules.height)
    return _off_walls(rules.terrain, x, y, radius) if rules.terrain.columns else (x, y)


@inlined
def along_one_axis(x: np.float32, y: np.float32) -> Pair:
    """A whole step along the larger part of a move, upright on a tie."""
    return (np.sign(x), ZERO) if abs(x) > abs(y) else (ZERO, np.sign(y))
