"""The sections that suit a run of any game."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

from evoleven.base.intervals import mean_band
from evoleven.ga.report.figures import MAX_CURVES, curves, fitness_curves, score_strips
from evoleven.ga.report.groups import Group, compare, describe_value
from evoleven.ga.report.page import Section

MAX_COMPARED_GROUPS = 12


def interval_text(values: Sequence[float], digits: int = 2) -> str:
    mean, low, high = mean_band(values)
    interval = f" ({low:.{digits}f} to {high:.{digits}f})" if low < high else ""
    return f"{mean:.{digits}f}{interval}"


def p_text(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else "< 0.001"


def curve_note(groups: Sequence[Group]) -> str:
    """What a reader needs to know about the curves of these groups."""
    note = ""
    if any(len(group.runs) > 1 for group in groups):
        note += " Lines are means over runs, as far as all have come; bands are 95% intervals."
    if len(groups) > MAX_CURVES:
        note += f" Only the first {MAX_CURVES} of {len(groups)} groups are drawn."
    return note


def fitness_section(groups: Sequence[Group], meaning: str = "") -> Section:
    text = f"The population's fitness as selection saw it. {meaning}{curve_note(groups)}"
    return Section("fitness", "Fitness", text, fitness_curves(groups))


def comparison_sections(
    scores: Mapping[str, Sequence[float]], label: str, comparable: Callable[[str, str], bool]
) -> list[Section]:
    """Each group's final scores, one a run, and a test of each comparable pair of groups."""
    scores = {name: values for name, values in scores.items() if values}
    if sum(map(len, scores.values())) < 2:
        return []
    table = [[name, len(values), interval_text(values)] for name, values in scores.items()]
    text = "A dot is one run. A diamond is the group's mean, with its 95% interval."
    if not all(comparable(*pair) for pair in combinations(scores, 2)):
        text += " Groups that were not tested alike, as against other opponents, are not compared."
    header = ["Group", "Runs", f"{label} (95% interval)"]
    sections = [Section("groups", "Groups", text, score_strips(scores, label), [header, *table])]
    if tests := compare(dict(list(scores.items())[:MAX_COMPARED_GROUPS]), comparable):
        text = "Two-sided Mann-Whitney tests on the runs' scores, with Holm's correction."
        if len(scores) > MAX_COMPARED_GROUPS:
            text += f" Only the first {MAX_COMPARED_GROUPS} groups are compared."
        rows = [[*test[:2], f"{test.chance_higher:.0%}", p_text(test.p)] for test in tests]
        header = ["Group A", "Group B", "Chance that A's run is higher", "p"]
        sections.append(Section("tests", "Differences", text, table=[header, *rows]))
    return sections


def settings_section(groups: Sequence[Group]) -> Section:
    runs = [run for group in groups for run in group.runs]
    records = [{**run.settings, **run.versions} for run in runs]
    rows = [
        [
            name,
            ", ".join(dict.fromkeys(describe_value(own[name]) for own in records if name in own)),
        ]
        for name in dict.fromkeys(name for record in records for name in record)
    ]
    rows = [row for row in rows if row[1] not in ("none", "{}")]
    running = sum(run.result is None for run in runs)
    text = f"Unfinished, and shown as far as saved: {running} of {len(runs)}." if running else ""
    return Section("settings", "Settings and versions", text, table=[["Name", "Value"], *rows])


def score_sections(groups: Sequence[Group]) -> list[Section]:
    """The comparison of groups, for runs whose results hold a `score` and a `score_name`."""
    results = {group.label: [run.result or {} for run in group.runs] for group in groups}
    scores = {label: [r["score"] for r in own if "score" in r] for label, own in results.items()}
    names = (r["score_name"] for own in results.values() for r in own if "score_name" in r)
    tests = {group.label: group.tests for group in groups}
    label = next(names, "Score")
    return comparison_sections(scores, label, lambda a, b: len(tests[a] | tests[b]) == 1)


def logbook_sections(groups: Sequence[Group]) -> list[Section]:
    """A report drawn from the logbooks alone: fitness, and every other column of numbers."""
    last = [run.logbook[-1] for group in groups for run in group.runs if run.logbook]
    numeric = [name for row in last for name in row if isinstance(row[name], int | float)]
    others = {
        name: name.replace("_", " ").capitalize()
        for name in numeric
        if name != "generation" and not name.startswith("fitness_")
    }
    sections = [fitness_section(groups)] if "fitness_max" in numeric else []
    if others:
        sections.append(Section("logbook", "Logbook", curve_note(groups), curves(groups, others)))
    return sections
