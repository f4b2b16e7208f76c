"""The report on runs of `train` or `adapt`, drawn from what they recorded."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evoleven.base.errors import EvolevenError
from evoleven.base.files import validated
from evoleven.deadend.game.stage import Stage
from evoleven.deadend.learn.basis import current_settings, dead_end_basis
from evoleven.deadend.learn.runs import ADAPTATION, REPRODUCTION
from evoleven.deadend.ui.animation import moving_picture
from evoleven.deadend.ui.scene import OUTCOME_WORDS
from evoleven.ga.report.figures import (
    COLOURS,
    MAX_CURVES,
    add_legend,
    draw_band,
    fitness_curves,
    literal,
    new_figure,
)
from evoleven.ga.report.groups import Group, column_band, group_runs
from evoleven.ga.report.page import Section, write_page
from evoleven.ga.report.sections import curve_note, score_sections, settings_section
from evoleven.ga.runs import Run

MEASURES = {
    "performance": ("Kills, %", 1),
    "median_seconds": ("Median game,\xa0s", 1),
    "instant": ("Over within 1\xa0s,\xa0%", 1),
    "time_up": ("Out of time,\xa0%", 1),
    "chase": ("Chase", 3),
    "interest": ("The paper's interest", 3),
}
CHASE = (
    "Chase, from 0 to 1, is high when the dogs pursue the player and stay close, in a game that "
    "neither ends at once nor stalls."
)
OUTCOME_COLOURS = {"kill": COLOURS[1], "escape": COLOURS[0], "time up": COLOURS[7]}


def write_dead_end_report(
    runs: Sequence[Run], page: Path, figures: Path | None = None, figure_format: str = "svg"
) -> None:
    if runs[0].kind == REPRODUCTION:
        raise EvolevenError(
            f"{runs[0].path} has its own report, which `deadend reproduce --resume` writes again"
        )
    runs = [replace(run, settings=current_settings(run.settings)) for run in runs]
    groups, adapting = (
        group_runs(list(map(_readable, runs)), dead_end_basis),
        runs[0].kind == ADAPTATION,
    )
    bands = sorted({tuple(it.settings["band"]) for it in runs if it.settings.get("rule") == "band"})
    course = _adaptation_sections(groups, bands) if adapting else [_training_section(groups)]
    if len(runs) == 1:
        subject = f"run {runs[0].path.resolve().name}"
        sections = [*_result_section(runs[0]), *_game_sections(runs[0]), *course]
    else:
        subject = f"{len(runs)} runs"
        sections = [_runs_section(runs), *score_sections(groups), *course]
    spread = [replace(group, runs=list(map(_stage_spread_out, group.runs))) for group in groups]
    sections.append(settings_section(spread))
    write_page(page, f"Dead End: {subject}", sections, figures, figure_format)


def _readable(run: Run) -> Run:
    """With settings short enough to label a group. A map goes by a digest."""
    settings = dict(run.settings)
    if drawn := settings["stage"].get("map"):
        digest = sha256(drawn.encode()).hexdigest()[:8]
        settings["stage"] = {**settings["stage"], "map": f"#{digest}"}
    if "band" in settings:
        settings["band"] = "{:g} to {:g}%".format(*settings["band"])
    return replace(run, settings=settings)


def _stage_spread_out(run: Run) -> Run:
    """A row for each setting of the stage."""
    return replace(run, settings={**run.settings, **run.settings["stage"], "stage": None})


def _player_name(label: str) -> str:
    names = {
        "rm": "the random player",
        "ea": "the exit-seeking player",
        "cb": "the cost-based player",
    }
    return f"{names[label]} ({label})" if label in names else label


def _result_section(run: Run) -> list[Section]:
    if not (result := run.result):
        return []
    text = (
        f"On {result['games']:,} fresh games against {_player_name(result['player'])}, these dogs "
        f"killed in {result['performance']:.0f}%."
    )
    if run.settings.get("rule") == "band":
        low, high = run.settings["band"]
        verdict = "inside" if low <= result["performance"] <= high else "outside"
        text += f" That is {verdict} the band of {low:g} to {high:g}% that was asked for."
    # A result of format 1 has no intervals, and no starting dogs.
    columns = result.get("intervals", {"final": {n: [result[n]] for n in MEASURES if n in result}})
    heads = {"start": "Starting dogs", "final": "These dogs"}
    rows = [
        [label, *(_figure_text(column[name], digits) for column in columns.values())]
        for name, (label, digits) in MEASURES.items()
        if name in columns["final"]
    ]
    if "intervals" in result:
        text += f" In brackets are 95% intervals. {CHASE}"
    return [Section("result", "Result", text, table=[["", *map(heads.get, columns)], *rows])]


def _figure_text(band: Sequence[Any], digits: int) -> str:
    value, *ends = (f"{number:.{digits}f}" for number in band if number is not None)
    return value + "".join(f" ({ends[0]}\xa0to\xa0{high})" for high in ends[1:] if high != ends[0])


def _runs_section(runs: Sequence[Run]) -> Section:
    names = ("performance", "median_seconds", "chase", "interest")
    rows = [["Run", "Player", *(MEASURES[name][0] for name in names)]]
    for run in runs:
        result = run.result or {}
        figures = (_figure_text([result[n]], MEASURES[n][1]) if n in result else "" for n in names)
        rows.append([run.path.resolve().name, result.get("player", "unfinished"), *figures])
    return Section("result", "Results", f"Each run's dogs on fresh games. {CHASE}", table=rows)


def _game_sections(run: Run) -> list[Section]:
    if not run.result or "watch" not in run.result:
        return []
    stage = validated(Stage, run.settings["stage"], run.path)
    pictures = []
    for game in run.result["watch"]:
        seconds = int(game["steps"].split()[-1]) / stage.steps_per_second
        caption = f"{OUTCOME_WORDS[game['outcome']]} after {seconds:.1f} s"
        pictures.append((caption, moving_picture(stage, game)))
    key = "The blue circle is the player, the orange squares are the dogs, and exits are white."
    how_long = "How long the fresh games lasted, and how they ended."
    return [
        Section("games", "Games", f"Fresh games, as they came. {key}", pictures=pictures),
        Section("lengths", "Lengths of games", how_long, _histogram(run.result["lengths"])),
    ]


def _histogram(lengths: dict[str, Any]) -> Figure:
    figure, [plot] = new_figure(height=2.8)
    width, below = lengths["bin_seconds"], 0
    for outcome, counts in lengths["counts"].items():
        style: Any = {"color": OUTCOME_COLOURS[outcome], "label": OUTCOME_WORDS[outcome]}
        plot.bar(width * np.arange(len(counts)), counts, 0.9 * width, below, align="edge", **style)
        below = np.add(below, counts)
    plot.set(xlabel="Seconds", ylabel="Games", xlim=(0, None))
    add_legend(figure, plot)
    return figure


def _training_section(groups: Sequence[Group]) -> Section:
    text = "Fitness is the kills in a short spell of play, less any win_penalty for each loss."
    return Section("fitness", "Fitness", text + curve_note(groups), fitness_curves(groups))


def _adaptation_sections(groups: Sequence[Group], bands: Sequence[Any]) -> list[Section]:
    note = "Each point scores the dogs of that moment on a few fresh games, so it is noisy."
    kills = {"performance": "Kills, %"}
    quality = {"chase": "Chase", "interest": "The paper's interest", "effort": "Dogs' effort"}
    effort = "Effort is the share of their top speed that the dogs use."
    return [
        Section(
            "kills", "Kill rate", note + curve_note(groups), _course(groups, kills, 2.8, bands)
        ),
        Section("chase", "Chase, interest and effort", effort, _course(groups, quality, 1.9)),
    ]


def _course(
    groups: Sequence[Group], columns: dict[str, str], height: float, bands: Sequence[Any] = ()
) -> Figure:
    figure, axes = new_figure(len(columns), height=height)
    for plot, (column, label) in zip(axes, columns.items(), strict=True):
        for index, group in enumerate(groups[:MAX_CURVES]):
            name = group.label if len(groups) > 1 else label
            draw_band(plot, *column_band(group.runs, column, "games"), name, index)
        plot.set(
            ylabel=label, xlim=(0, None), ylim=(-2, 102) if column == "performance" else (0, 1.03)
        )
        for low, high in bands:
            asked = f"The band, {low:g} to {high:g}%"
            plot.axhspan(low, high, color=COLOURS[2], alpha=0.15, linewidth=0, label=asked)
        if len(groups) == 1:
            _mark_players(plot, groups[0].runs, named=plot is axes[0])
    axes[-1].set_xlabel("Games played")
    add_legend(figure, axes[0])
    return figure


def _mark_players(plot: Axes, runs: Sequence[Run], named: bool) -> None:
    """A player takes over straight after the last row of the one before."""
    logbook, first = min((run.logbook for run in runs), key=len), 0
    for player, rows in groupby(logbook, lambda row: row["player"]):
        games = np.mean([run.logbook[max(first - 1, 0)]["games"] for run in runs])
        if first:
            plot.axvline(games, color="black", linestyle="--", linewidth=1)
        if named:
            name = literal(player.partition(" #")[0])
            place: Any = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
            plot.annotate(name, (games, 1), (2, 3), fontsize=9, **place)
        first += len(list(rows))
