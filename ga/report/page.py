"""One self-contained HTML page of sections, and its figures as files."""

import io
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment
from matplotlib import rc_context
from matplotlib.figure import Figure

from evoleven.base.errors import EvolevenError, suggestion
from evoleven.base.files import as_bytes, write_atomically
from evoleven.base.outputs import MAKER, check_replaceable
from evoleven.ga.report.figures import make_narrow

FIGURE_FORMATS = ("svg", "png", "pdf")
PNG_DOTS_PER_INCH = 200


@dataclass(frozen=True)
class Section:
    """`name` is the section's anchor and its figure's file name. A table's first row heads it."""

    name: str
    title: str
    text: str = ""
    figure: Figure | None = None
    table: Sequence[Sequence[Any]] = ()
    links: Sequence[tuple[str, str]] = ()  # words, and a relative address
    pictures: Sequence[tuple[str, str]] = ()  # a caption, and an SVG


def write_page(
    path: Path,
    title: str,
    sections: Sequence[Section],
    figures: Path | None = None,
    figure_format: str = "svg",
) -> None:
    """Write the page, and each figure into the folder `figures` if there is one.

    The page has each figure twice, once for phones, and that is how the figures are left.
    """
    check_destination(path, figure_format)
    drawn = {section.name: section.figure for section in sections if section.figure}
    saved = {name: figures / f"{name}.{figure_format}" for name in drawn} if figures else {}
    for file in saved.values():
        # A PDF names its maker at its end, where the usual check does not look.
        if not (file.suffix == ".pdf" and file.is_file() and MAKER.encode() in file.read_bytes()):
            check_replaceable(file)
    images = {name: _rendered(figure, "svg") for name, figure in drawn.items()}
    for name, file in saved.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        is_svg = figure_format == "svg"
        write_atomically(file, images[name] if is_svg else _rendered(drawn[name], figure_format))
    for figure in drawn.values():
        make_narrow(figure)
    narrow = {name: _rendered(figure, "svg") for name, figure in drawn.items()}
    template = (files("evoleven.ga.report") / "page.html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["inline"] = _inline
    page = environment.from_string(template).render(
        title=title, sections=sections, images=images, narrow=narrow, maker=MAKER
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, page)


def _inline(svg: str | bytes) -> str:
    return "data:image/svg+xml;base64," + b64encode(as_bytes(svg)).decode()


def check_destination(path: Path, figure_format: str = "svg") -> None:
    """Refuse a format that we cannot write, and a page that would replace a user's file."""
    if figure_format not in FIGURE_FORMATS:
        hint = suggestion(figure_format, FIGURE_FORMATS)
        raise EvolevenError(f"unknown figure format {figure_format!r}; {hint}")
    check_replaceable(path)


def _rendered(figure: Figure, figure_format: str) -> bytes:
    image = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(figure_format, {})
    metadata = {"Software" if figure_format == "png" else "Creator": MAKER, **undated}
    with rc_context({"svg.hashsalt": "evoleven", "pdf.fonttype": 42}):
        figure.savefig(image, format=figure_format, dpi=PNG_DOTS_PER_INCH, metadata=metadata)
    return image.getvalue()
