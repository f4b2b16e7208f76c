"""The text formation files of agent2d and Pyrus2D, which start `Formation METHOD`."""

import re
from collections.abc import Callable
from pathlib import Path

from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.outside_formations.adopt import adopt
from evoleven.agent.team.outside_formations.csv_form import read_csv_form
from evoleven.agent.team.outside_formations.formulas import read_attraction_form, read_network_form
from evoleven.agent.team.outside_formations.rows import PLAYER_NUMBERS, Rows
from evoleven.base.errors import EvolevenError

_HEAD = 2**14  # characters, in which a form shows what it is
_CSV_HEADING = re.compile(r'^ *"?Method"? *([,;\t])', re.MULTILINE | re.IGNORECASE)
_OTHER_FORMS = {
    r"(?i)X_pos|X_attr": "UvA Trilearn's formations.conf",
    r"(?m)^\[Formation\]": "one of WrightEagle's formations",
    r"^\s*<": "XML",
}


def read_text_form(text: str, path: Path) -> Formation:
    if heading := _CSV_HEADING.search(text[:_HEAD]):
        return read_csv_form(text, path, heading[1])
    rows = Rows(text, path)
    reader: Callable[[Rows], Formation]
    if rows.peek()[:1] == ["1"]:
        reader = _read_static  # the oldest static files have no heading
    elif [word.lower() for word in rows.peek()[:1]] == ["formation"]:
        reader = _READERS[rows.method("Formation", _READERS)]
    else:
        for pattern, form in _OTHER_FORMS.items():
            if re.search(pattern, text[:_HEAD]):
                raise EvolevenError(f"{path}: this is {form}, which Evoleven does not read")
        raise EvolevenError(
            f"{path}: not a formation file, which starts with '{{', 'Formation' or 'Method,'"
        )
    formation = reader(rows)
    rows.finish()
    return formation


def _read_static(rows: Rows) -> Formation:
    words, lineup = [], []
    for number in PLAYER_NUMBERS:
        row = rows.take(number)
        if len(row) not in (2, 3):
            raise rows.error("expected a player's number, role, x and y")
        words.append(row[:-2])
        lineup.append(rows.place(row[-2:]))
    return adopt(rows.path, words, [0j], [lineup])


def _read_sample_rows(rows: Rows) -> Formation:
    """Version 1: a row of roles, then a row for each sample."""
    words = [[name] for name in rows.take(more=2 * TEAM_SIZE)[::2]]
    samples: list[list[complex]] = []
    while len(rows.peek()) > 1:
        rows.make_room(len(samples))
        samples.append(rows.places(rows.take(more=2 * (1 + TEAM_SIZE))))
    if rows.peek():
        rows.take("End")
    return adopt(rows.path, words, [row[0] for row in samples], [row[1:] for row in samples])


def _read_sample_blocks(rows: Rows) -> Formation:
    """Versions 2 and 3: a block of roles, then a block for each sample."""
    rows.take("Begin", "Roles")
    words = [rows.take(number)[:2] for number in PLAYER_NUMBERS]
    rows.take("End", "Roles")
    rows.take("Begin", "Samples")
    balls: list[complex] = []
    lineups = []
    while rows.peek()[:1] == ["-----"]:
        rows.take()
        rows.make_room(len(balls))
        balls.append(rows.place(rows.take("Ball", more=2)))
        lineups.append([rows.place(rows.take(number, more=2)) for number in PLAYER_NUMBERS])
    rows.take("End", "Samples")
    if rows.peek():
        rows.take("End")
    return adopt(rows.path, words, balls, lineups)


_READERS: dict[str, Callable[[Rows], Formation]] = {
    "Static": _read_static,
    "DelaunayTriangulation": _read_sample_rows,
    "DelaunayTriangulation 1": _read_sample_rows,
    "DelaunayTriangulation 2": _read_sample_blocks,
    "DelaunayTriangulation 3": _read_sample_blocks,
    "UvA": read_attraction_form,
    "BPN": read_network_form,
}
