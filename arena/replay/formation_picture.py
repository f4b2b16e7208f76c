"""A formation as a picture: the kick-off, and the team's shape for several places of the ball."""

from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from evoleven.agent.beliefs.positioning import required_place
from evoleven.agent.rules import pitch
from evoleven.agent.rules.pitch import ROLES
from evoleven.agent.team.formation import Formation, Lineup
from evoleven.agent.team.triangles import positioning_of
from evoleven.base.errors import EvolevenError
from evoleven.base.outputs import MAKER, write_generated

FORMATS = ("png", "svg")

_GRASS, _LINES, _INK = "#23734a", "#b9d8c6", "#10181f"
_COLOURS = dict(zip(("goalie", *ROLES), ("#c9a7ff", "#62bdff", "#ffc53d", "#ff8a70"), strict=True))
_SCENES = {
    "Ball on the centre spot": 0j,
    "Defending the middle": -30 + 0j,
    "Defending a wing": -38 - 26j,
    "Attacking the middle": 30 + 0j,
    "Attacking a wing": 38 - 26j,
}


def draw_formation(formation: Formation, out: Path) -> None:
    kind = out.suffix[1:].lower()
    if kind not in FORMATS:
        raise EvolevenError(f"{out}: a picture's name must end in .png or .svg")
    figure = Figure(figsize=(10, 10.6), layout="constrained")
    figure.suptitle(formation.name, fontsize=16, fontweight="bold", parse_math=False)
    kick_off, *scenes = figure.subplots(3, 2).flat
    _draw_scene(kick_off, "Kick-off", formation, formation.start, 0j)
    positioning = positioning_of(formation)
    for axes, (title, ball) in zip(scenes, _SCENES.items(), strict=True):
        lineup = tuple(required_place(positioning, n, ball) for n in range(pitch.TEAM_SIZE))
        axes.scatter(np.real(formation.balls), np.imag(formation.balls), 5, _LINES, linewidths=0)
        _draw_scene(axes, title, formation, lineup, ball)
    keys = [kick_off.scatter([], [], 90, colour, label=role) for role, colour in _COLOURS.items()]
    keys.append(kick_off.scatter([], [], 50, "white", edgecolors=_INK, label="ball"))
    keys.append(kick_off.scatter([], [], 5, _GRASS, label="ball samples"))
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    picture = BytesIO()
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(picture, format=kind, dpi=110, metadata={"Description": MAKER})
    write_generated(out, picture.getvalue())


def _draw_scene(
    axes: Axes, title: str, formation: Formation, lineup: Lineup, ball: complex
) -> None:
    _draw_pitch(axes)
    axes.set_title(title, fontsize=11)
    colours = [_COLOURS["goalie"], *(_COLOURS[ROLES[role]] for role in formation.roles[1:])]
    axes.scatter(np.real(lineup), np.imag(lineup), 170, colours, edgecolors=_INK, zorder=3)
    for number, place in enumerate(lineup, 1):
        axes.text(place.real, place.imag, str(number), size=8, ha="center", va="center_baseline")
    axes.scatter(ball.real, ball.imag, 50, "white", edgecolors=_INK, zorder=4)


def _draw_pitch(axes: Axes) -> None:
    length, width = pitch.HALF_LENGTH + pitch.PITCH_MARGIN, pitch.HALF_WIDTH + pitch.PITCH_MARGIN
    axes.set(xlim=(-length, length), ylim=(width, -width), xticks=[], yticks=[])
    axes.set(aspect="equal", facecolor=_GRASS)
    axes.add_patch(Circle((0, 0), pitch.CENTRE_CIRCLE, fill=False, color=_LINES))
    for x, y in (
        (0.0, pitch.HALF_WIDTH),
        (pitch.PENALTY_AREA_X, pitch.PENALTY_AREA_Y),
        (pitch.GOAL_AREA_X, pitch.GOAL_AREA_Y),
    ):
        for side in (pitch.LEFT, pitch.RIGHT):
            depth = side * (pitch.HALF_LENGTH - x)
            axes.add_patch(Rectangle((side * x, -y), depth, 2 * y, fill=False, color=_LINES))
