"""A game at one moment, as an array of pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from evoleven.agent.rules import pitch
from evoleven.arena.engine.squad import number_of
from evoleven.arena.scenario import PITCH, Scenario

WIDTH = 640  # pixels
MARGIN = 4.0  # metres
PLAYER_RADIUS, BALL_RADIUS = 1.0, 0.4  # metres; a player's is about their reach

_GRASS, _LINES, _AREA, _INK = "#23734a", "#b9d8c6", "#ffffff", "#10181f"
_SHIRTS = {pitch.LEFT: "#ffc53d", pitch.RIGHT: "#62bdff"}
_BOXES = (
    (0.0, pitch.HALF_WIDTH),
    (pitch.PENALTY_AREA_X, pitch.PENALTY_AREA_Y),
    (pitch.GOAL_AREA_X, pitch.GOAL_AREA_Y),
)
_GOAL_DEPTH = 2.0


def draw_game(game: Any, scenario: Scenario) -> NDArray[np.uint8]:
    """The scenario's area, or else the whole pitch, with the shape (height, width, 3)."""
    area = scenario.ends.area or PITCH
    low, high = complex(area.x[0], area.y[0]), complex(area.x[1], area.y[1])
    origin, size = low - MARGIN * (1 + 1j), high - low + MARGIN * (2 + 2j)
    scale = WIDTH / max(size.real, size.imag)
    # Video encoders want even sizes.
    pixels = 2 * round(size.real * scale / 2), 2 * round(size.imag * scale / 2)
    image = Image.new("RGB", pixels, _GRASS)
    pen = ImageDraw.Draw(image)

    def at(place: complex) -> tuple[float, float]:
        return (place - origin).real * scale, (place - origin).imag * scale

    def outline(one: complex, other: complex, colour: str) -> None:
        corners = one, complex(one.real, other.imag), other, complex(other.real, one.imag)
        pen.polygon([at(corner) for corner in corners], outline=colour)

    goal = pitch.HALF_LENGTH + _GOAL_DEPTH, game.server.goal_width / 2
    for side in (pitch.LEFT, pitch.RIGHT):
        for x, y in (*_BOXES, goal):
            outline(complex(side * x, -y), complex(side * pitch.HALF_LENGTH, y), _LINES)
    pen.circle(at(0j), pitch.CENTRE_CIRCLE * scale, outline=_LINES)
    if scenario.game == "keepaway":
        outline(low, high, _AREA)
    for index in np.flatnonzero(game.players["present"]).tolist():
        player = game.players[index]
        pen.line([at(player.pos), at(player.pos + player.facing * 1.6 * PLAYER_RADIUS)], _INK, 2)
        pen.circle(at(player.pos), PLAYER_RADIUS * scale, _SHIRTS[player.side], _INK)
        size = 1.3 * PLAYER_RADIUS * scale
        pen.text(at(player.pos), str(number_of(index)), _INK, anchor="mm", font_size=size)
    pen.circle(at(game.ball.pos), BALL_RADIUS * scale, "white", _INK)
    return np.array(image)
