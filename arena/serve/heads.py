"""What the server knows of a player beyond the engine's state, and when their sights fall due.

A player with synchronous sight sees at the start of every first, second or third cycle. Before
version 18 that has to be asked for. Otherwise sights follow a clock of their own, which ticks every
37.5 ms, and the view's width and quality set the number of ticks from one sight to the next.
"""

from typing import Any

from evoleven.agent.rules.vision import DEGREES_PER_VIEW_WIDTH
from evoleven.arena.engine.state import LONG_AGO, NO_ONE
from evoleven.base.records import Record

POINTING_CYCLES = 20
POINTING_BAN = 5  # cycles
VIEW_WIDTHS = {"narrow": 1, "normal": 2, "wide": 3}

# Seconds into each of three cycles in turn. rcssserver looks at its clock every 10 ms.
SIGHT_TICKS = ((0.0, 0.04, 0.08), (0.02, 0.05, 0.09), (0.03, 0.07))
_OLD_NARROW_VIEW = 45.0  # degrees


class Head(Record):
    version: int
    # As the last step left them. The engine turns a player at once, but nobody sees that yet.
    body: float
    neck: float
    face: complex = 1 + 0j

    synchronous: bool
    blurred: bool  # low quality, which gives directions alone
    gaussian: bool
    view_angle: float = 2 * _OLD_NARROW_VIEW
    ticks_a_sight: int = 4
    ticks_unseeing: int
    focus_distance: float
    focus_angle: float
    arm_target: complex
    pointed_at: int = LONG_AGO
    heeded: int = NO_ONE

    says: int
    points: int
    focus_changes: int
    attention_changes: int


def set_view(head: Any, width: int, blurred: bool) -> None:
    head["blurred"] = blurred
    if head["synchronous"]:
        head["view_angle"], head["ticks_a_sight"] = width * DEGREES_PER_VIEW_WIDTH, width
    else:
        head["view_angle"] = _OLD_NARROW_VIEW * 2 ** (width - 1)
        head["ticks_a_sight"] = 2 ** (width - blurred)
