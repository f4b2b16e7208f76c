import json
import re
import shutil
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import evoleven
from evoleven.agent.mind.table import FEATURES, situations
from evoleven.agent.team.builtin import BUILTIN_TEAMS
from evoleven.ga.football.evolve.yardsticks import yardstick_records
from evoleven.ga.football.report.tables import rule_sections
from evoleven.ga.football.report.unseen import COLUMNS, unseen_games
from tests.browsers import SIZES, until

SMALL = {"population": 4, "offspring": 4, "half_time": 10, "test_games": 4, "workers": 1}
RIVAL = "<b>$a^$.json"
SMALLEST_TEXT = 9.5  # pixels


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    options = {"start": "scripted", "opponents": ["swarm"], "generations": 3, "rescored": 2}
    return evoleven.evolve(tmp_path_factory.mktemp("run") / "one", **SMALL | options)


@pytest.fixture(scope="module")
def dogs(tmp_path_factory):
    options = {"players": ["ea", "cb"], "band": (30, 50), "steps": 40_000, "measure_every": 20_000}
    return evoleven.deadend.adapt("untrained", tmp_path_factory.mktemp("dogs"), **options)


@pytest.fixture(scope="module")
def pages(run, dogs, tmp_path_factory):
    """One of each kind of report."""
    folder = tmp_path_factory.mktemp("reports")
    evoleven.save_team(evoleven.load_team("swarm"), folder / RIVAL)
    grid = {"opponents": [["scripted"], [str(folder / RIVAL)]]}
    evoleven.study(folder / "study", grid=grid, runs=2, preset="paper", generations=2, **SMALL)
    unfinished = shutil.copytree(run.path, folder / "unfinished")
    (unfinished / "result.json").unlink()
    several = [folder / "study", unfinished]
    return {
        "run": run.path / "report.html",
        "runs": evoleven.report(several, folder / "all.html", figures=folder / "figures"),
        "study": folder / "study/report.html",
        "deadend": dogs.path / "report.html",
    }


def smallest_text(source, width):
    """In pixels. Matplotlib draws each label's letters at a hundredth of their size in points."""
    svg = b64decode(source.partition(",")[2]).decode()
    points = 100 * min(map(float, re.findall(r"-->\s*<g [^>]*scale\(([\d.]+) -", svg)))
    return points * width / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])


def test_every_report_can_be_read_at_every_size(tab, pages):
    for name, page in pages.items():
        tab.open(page)
        for size in "desktop", "window", "phone":
            tab.resize(size)
            wanted = "source" if size == "phone" else "img"
            sources = tab.each(f"picture {wanted}", "it.srcset || it.src")
            until(lambda: tab.each("picture img", "it.currentSrc") == sources)  # noqa: B023
            until(lambda: all(tab.each("img", "it.complete && it.naturalWidth")))
            tab.keep_picture(f"{name}-{size}")
            assert not tab.overflows()
            assert not any(tab.each(".table", "it.scrollHeight > it.clientHeight"))
            for source, box in zip(sources, tab.boxes("picture img"), strict=True):
                assert smallest_text(source, box["width"]) >= SMALLEST_TEXT, (name, size)
                assert box["right"] <= SIZES[size][0]


def test_a_report_groups_runs_and_shows_names_as_text(tab, pages):
    drawn = {file.stem for file in pages["runs"].with_name("figures").glob("*.svg")}
    assert drawn >= {"fitness", "components", "diversity", "cells", "luck", "groups"}
    tab.open(pages["runs"])
    assert RIVAL in tab.one("#groups") and not tab.each("b")
    assert "1 of 5" in tab.one("#settings")


def test_dead_ends_report_says_what_happened(tab, dogs):
    result = json.loads((dogs.path / "result.json").read_text())
    counts = {outcome: sum(it) for outcome, it in result["lengths"]["counts"].items()}
    assert (counts["kill"], sum(counts.values())) == (dogs.score.kills, dogs.score.games)

    tab.open(dogs.path / "report.html")
    assert tab.run("document.title").startswith("Dead End")
    kills = tab.each("#result tr:nth-child(2) td")
    for cell, when in zip(kills[1:], ("start", "final"), strict=True):
        rate, low, high = result["intervals"][when]["performance"]
        assert low <= rate < high and cell == f"{rate:.1f} ({low:.1f}\xa0to\xa0{high:.1f})"
    curve = tab.one("#kills img", "atob(it.src.split(',')[1])")
    assert all(words in curve for words in ("The band, 30 to 50%", "<!-- ea -->", "<!-- cb -->"))

    tab.one("#games img", "it.scrollIntoView()")
    still = tab.picture()
    until(lambda: tab.picture() != still)


def test_the_champion_is_placed_among_the_built_in_teams(tab, run):
    tab.open(run.path / "report.html")
    assert tab.each("#yardsticks td:first-child") == list(BUILTIN_TEAMS[::-1])
    records = {it["opponent"]: it for it in yardstick_records(run)}
    assert records["swarm"] == run.result["records"][0]
    assert {it["games"] for it in records.values()} == {SMALL["test_games"]}
    assert "goals less the opponent's" in tab.one("#fitness")


def test_another_champions_yardsticks_and_a_lost_journal_are_left_out(run, tmp_path):
    copy = shutil.copytree(run.path, tmp_path / "copy")
    kept = json.loads((copy / "yardsticks.json").read_text())
    (copy / "yardsticks.json").write_text(json.dumps(kept | {"champion": -1}))
    (copy / "matches.csv").unlink()
    assert [it["opponent"] for it in yardstick_records(evoleven.load_run(copy))] == ["swarm"]
    page = evoleven.report(copy).read_text()
    assert "matches.csv is missing" in page and "To meet the other built-in teams" in page


def test_each_child_counts_once_whether_or_not_it_survived(run):
    first, again = unseen_games(run)
    generations = first[:, COLUMNS.index("generation")].astype(int)
    assert np.bincount(generations).tolist() == 4 * [SMALL["offspring"]]
    assert len(first) + len(again) == run.logbook[-1]["matches"] > len(first)


def test_the_rules_are_the_champions_table_in_words(run):
    cells = situations(FEATURES)
    visits = [float(cell["closest"] == "me") for cell in cells]
    result = {"actions": evoleven.load_team("scripted").tables[0], "visits": visits}
    with_ball, without = rule_sections(replace(run, result=result))
    assert [caption for caption, _ in without.pictures] == ["100.0%: Run for the ball, always."]
    pictures = dict(with_ball.pictures)
    assert pictures["33.3%: Shoot, if I am in their end."].count('opacity=".55"') == 2
    assert "16.7%: Clear the ball upfield, if I have no room, and I am in our end." in pictures


def test_a_run_of_the_first_version_still_gets_its_report(tmp_path):
    page = evoleven.report(Path(__file__).parent / "ga/football/stored_run", tmp_path / "old.html")
    assert {"progress", "without-ball"} <= {*re.findall(r'section id="(.*?)"', page.read_text())}
