"""Figures in one style, drawn without touching pyplot or the caller's Matplotlib settings."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from evoleven.base.files import as_bytes
from evoleven.base.intervals import Band, mean_band
from evoleven.ga.report.groups import Floats, Group, column_band

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
MAX_CURVES = len(COLOURS)
MAX_POINTS = 400
WIDTH_INCHES = 8.0
NARROW_INCHES = 3.6  # about a phone's width, so that text keeps its size there
NARROW_PANEL_INCHES = 2.2
LETTERS_AN_INCH = 13
LEGEND_ROW_INCHES = 0.2


def new_figure(panels: int = 1, columns: int = 1, height: float = 3.2) -> tuple[Figure, list[Axes]]:
    """A figure with `panels` axes, in rows of `columns` that are each `height` inches high."""
    rows = -(-panels // columns)
    figure = Figure(
        figsize=(WIDTH_INCHES, rows * height),
        layout=ConstrainedLayoutEngine(wspace=0.05, hspace=0.05),
    )
    axes = [figure.add_subplot(rows, columns, panel + 1) for panel in range(panels)]
    for plot in axes:
        plot.spines[["top", "right"]].set_visible(False)
        plot.grid(color="#e6e6e6", linewidth=0.6)
        plot.set_axisbelow(True)
        plot.tick_params(labelsize=9)
        plot.locator_params(nbins=6)
    return figure, axes


def literal(text: str) -> str:
    """Text that Matplotlib will neither read as mathematics nor hide from a legend."""
    return as_bytes(text).decode().replace("$", r"\$").lstrip("_")


def label_text(text: str, letters: int = 26) -> str:
    """A user's words, in lines short enough for the narrowest figure."""
    return literal(textwrap.fill(text, letters))


def draw_band(plot: Axes, x: Floats, band: Band, label: str, index: int = 0, **style: Any) -> None:
    """A mean and its interval, in the `index`th colour."""
    shown = np.unique(np.linspace(0, len(x) - 1, min(len(x), MAX_POINTS)).astype(int))
    x, (mean, low, high) = x[shown], (np.asarray(values)[shown] for values in band)
    colour = COLOURS[index % len(COLOURS)]
    style = {"linewidth": 1.5, "marker": "o" if len(x) == 1 else None, **style}
    plot.plot(x, mean, color=colour, label=literal(label), **style)
    plot.fill_between(x, low, high, color=colour, alpha=0.16, linewidth=0)


def add_legend(figure: Figure, plot: Axes) -> None:
    """One legend under the figure, if `plot` has several curves."""
    handles, labels = plot.get_legend_handles_labels()
    if len(labels) > 1:
        _place_legend(figure, handles, labels)


def _place_legend(figure: Figure, handles: Sequence[Any], labels: Sequence[str]) -> None:
    letters = int(LETTERS_AN_INCH * figure.get_figwidth())
    columns = max(1, min(len(labels), letters // (max(map(len, labels)) + 6)))
    lines = [textwrap.fill(label, letters - 6) for label in labels]
    rows = -(-sum(line.count("\n") + 1 for line in lines) // columns)
    figure.set_figheight(figure.get_figheight() + LEGEND_ROW_INCHES * rows)
    where: Any = "outside lower center"
    figure.legend(handles, lines, loc=where, ncols=columns, frameon=False, fontsize=8.5)


def make_narrow(figure: Figure) -> None:
    """Lay the figure out again for a phone, with its panels one under another."""
    axes = figure.axes
    grid = figure.add_gridspec(len(axes), 1)
    for row, plot in enumerate(axes):
        plot.set_subplotspec(grid[row])
    height = NARROW_PANEL_INCHES * len(axes) if len(axes) > 1 else figure.get_figheight()
    figure.set_size_inches(NARROW_INCHES, height)
    for legend in figure.legends[:]:
        legend.remove()
        _place_legend(figure, legend.legend_handles, [text.get_text() for text in legend.texts])


def curves(groups: Sequence[Group], columns: Mapping[str, str], x: str = "generation") -> Figure:
    """A panel for each logbook column, under its given label, with a curve for each group."""
    across = 1 if len(columns) == 1 else 2 if len(columns) in (2, 4) else 3
    figure, axes = new_figure(len(columns), across, 3.2 if across == 1 else 2.5)
    for plot, (column, label) in zip(axes, columns.items(), strict=True):
        for index, group in enumerate(groups[:MAX_CURVES]):
            draw_band(plot, *column_band(group.runs, column, x), group.label, index)
        plot.set_xlabel(x.capitalize(), fontsize=9.5)
        plot.set_ylabel(literal(label), fontsize=9.5)
    add_legend(figure, axes[0])
    return figure


def fitness_curves(groups: Sequence[Group]) -> Figure:
    """Best, mean and worst fitness: together for one group, and side by side for several."""
    lines = {"fitness_max": "Best", "fitness_mean": "Mean", "fitness_min": "Worst"}
    if len(groups) > 1:
        return curves(groups, {column: f"{word} fitness" for column, word in lines.items()})
    figure, [plot] = new_figure()
    for index, (column, word) in enumerate(lines.items()):
        draw_band(plot, *column_band(groups[0].runs, column), word, index)
    plot.set(xlabel="Generation", ylabel="Fitness")
    add_legend(figure, plot)
    return figure


def score_strips(scores: Mapping[str, Sequence[float]], label: str) -> Figure:
    """A row for each group: every run's score, and their mean with its interval."""
    names = list(map(label_text, scores))
    row_inches = 0.3 + 0.15 * max(name.count("\n") for name in names)
    figure, [plot] = new_figure(height=1.0 + row_inches * len(scores))
    bands = np.array([mean_band(values) for values in scores.values()])
    rows = np.arange(len(scores))
    every = np.concatenate([np.asarray(values) for values in scores.values()])
    counts = [len(values) for values in scores.values()]
    plot.scatter(every, rows.repeat(counts), 16, COLOURS[0], alpha=0.45, linewidths=0)
    margins = np.nan_to_num(bands[:, 2] - bands[:, 0])
    plot.errorbar(bands[:, 0], rows, xerr=margins, fmt="D", color="black", markersize=4, lw=1)
    plot.set_yticks(rows, names)
    plot.set(xlabel=label_text(label), ylim=(len(scores) - 0.5, -0.5))
    return figure
