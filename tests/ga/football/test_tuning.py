import pytest

import evoleven
from evoleven import EvolevenError


def test_tactics_evolve_and_resume_exactly(evolve, outcome):
    whole = evolve("whole", genes="tactics", report=True)
    evolve("parts", genes="tactics", generations=2)
    assert outcome(evolve("parts", resume=True).path) == outcome(whole.path)
    best, start = evoleven.load_team(whole.path), evoleven.load_team("expert")
    assert best.tactics != start.tactics and best.tables == start.tables


def test_the_search_climbs(evolve, tmp_path):
    module = tmp_path / "close.py"
    module.write_text(
        "import evoleven\n@evoleven.fitness\ndef close(game): return -game.team.ball_distance"
    )
    run = evolve(genes="tactics", modules=[module], offspring=24, generations=10, half_time=20)
    distances = run.logbook.select("ball_distance")
    assert sum(distances[-3:]) < sum(distances[:3]) - 1.5


def test_the_centre_joins_a_league(evolve):
    run = evolve(genes="tactics", league=2, generations=41, offspring=4, half_time=1)
    assert run.logbook.select("opponents")[39:] == [1, 2, 2]
    assert evoleven.load_team(run.path / "league" / "league-2.json").tactics


def test_a_table_evolves_with_the_experts_skills(evolve):
    team = evoleven.load_team(evolve(expert=True).path)
    assert team.cells == 144 and team.tactics == evoleven.load_team("expert").tactics


def test_a_table_evolves_on_from_tuned_tactics(evolve):
    tuned = evolve("tuned", genes="tactics", generations=1)
    team = evoleven.load_team(evolve(start=tuned.path, role_tables=True).path)
    assert len(team.tables) == 3 and team.tactics == evoleven.load_team(tuned.path).tactics


@pytest.mark.parametrize(
    ("options", "is_expert"),
    [
        ({"win_rate": 50}, False),
        ({"win_rate": "75%"}, True),
        ({"win_rate": 75, "expert": False}, False),
    ],
)
def test_a_win_rate_beyond_plain_tables_gets_the_experts_skills(evolve, options, is_expert):
    run = evolve(**options)
    assert bool(evoleven.load_team(run.path).tactics) == is_expert
    assert [record["opponent"] for record in run.result["records"]] == ["scripted"]


def test_tactics_take_no_win_rate(evolve):
    with pytest.raises(EvolevenError, match="evolve tables, not tactics"):
        evolve(genes="tactics", win_rate=50)


def test_a_study_never_compares_cells_against_different_default_opponents(tmp_path):
    with pytest.raises(EvolevenError, match="different default opponents"):
        evoleven.study(tmp_path / "study", grid={"expert": [False, True]})
