"""Formations, and pictures of them."""

from pathlib import Path

from evoleven.agent.team.formation import Formation
from evoleven.agent.team.formation_file import load_formation
from evoleven.base.paths import user_path

__all__ = ["Formation", "draw_formation", "load_formation"]


def draw_formation(formation: Formation | str | Path, out: str | Path) -> Path:
    """Draw a formation, or the one that a name or file gives, as a PNG or SVG file."""
    from evoleven.arena.replay import formation_picture

    picture = user_path(out)
    formation_picture.draw_formation(load_formation(formation), picture)
    return picture
