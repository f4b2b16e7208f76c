"""librcsc's CSV formation files, which start `Method,`."""

from pathlib import Path

from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.outside_formations.adopt import adopt
from evoleven.agent.team.outside_formations.rows import Rows

_METHODS = ("Static", "DelaunayTriangulation")
_ROLE_ROWS = ("rolenumber", "rolename", "roletype", "symmetrynumber", "marker", "setplaymarker")


def read_csv_form(text: str, path: Path, delimiter: str) -> Formation:
    rows = Rows(text, path, delimiter)
    method = rows.method("Method", _METHODS)
    about: dict[str, list[str]] = {}
    while (name := "".join(rows.peek()[:1]).lower()) in _ROLE_ROWS:
        about[name] = rows.take(name, more=TEAM_SIZE)
    blank = [""] * TEAM_SIZE
    words = list(zip(about.get("roletype", blank), about.get("rolename", blank), strict=True))
    if method == "Static":
        samples = [[0j, *rows.places(rows.take("Position", more=2 * TEAM_SIZE))]]
    else:
        samples = _read_samples(rows)
    rows.finish()
    return adopt(path, words, [row[0] for row in samples], [row[1:] for row in samples])


def _read_samples(rows: Rows) -> list[list[complex]]:
    rows.take("SampleData")
    [size] = rows.numbers(rows.take("Size", more=1))
    rows.take("idx")
    samples: list[list[complex]] = []
    while len(samples) < size:
        rows.make_room(len(samples))
        samples.append(rows.places(rows.take(len(samples), more=2 * (1 + TEAM_SIZE))))
    return samples
