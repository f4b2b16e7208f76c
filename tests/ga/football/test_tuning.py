from pathlib import Path

import numpy as np
import pandas
import pytest

import evoleven
from evoleven import EvolevenError
from evoleven.ga.football.evolve.searches import Categorical, Climbing, Separable


def test_tactics_evolve_and_resume_exactly(evolve, outcome):
    whole = evolve("whole", genes="tactics", report=True)
    evolve("parts", genes="tactics", generations=2)
    assert outcome(evolve("parts", resume=True).path) == outcome(whole.path)
    best, start = evoleven.load_team(whole.path), evoleven.load_team("expert")
    assert best.tactics != start.tactics and best.tables == start.tables


def test_self_play_resumes_exactly_and_is_journalled(evolve, outcome):
    options = {"genes": "table,tactics,formation", "self_play": 0.5}
    whole = evolve("whole", report=True, **options)
    evolve("parts", generations=2, **options)
    assert outcome(evolve("parts", resume=True).path) == outcome(whole.path)
    mirrored = [row for row in whole.journal("matches") if row["stage"] == "self-play"]
    assert len(mirrored) == 3 * len(whole.logbook) and {it["opponent"] for it in mirrored} == {"-1"}


def test_self_play_alone_gains_on_an_opponent_that_no_sample_meets(evolve):
    @evoleven.fitness
    def closer(game):
        return game.opponent.ball_distance - game.team.ball_distance

    size = {"offspring": 24, "generations": 6, "half_time": 20, "race_share": 0}
    run = evolve(genes="tactics,formation", modules=[closer], self_play=1, **size)
    games = evoleven.match(run, "expert", games=10, half_time=20, workers=1).results
    assert np.mean([closer(game) for game in games]) > 1


def test_the_champions_settings_run_and_give_a_team_that_needs_no_module(tmp_path):
    recipe = Path(__file__).parents[3] / "examples" / "champion" / "evolve.toml"
    size = {"generations": 1, "offspring": 6, "half_time": 5, "test_games": 2}
    run = evoleven.evolve(tmp_path / "run", config=recipe, workers=1, report=False, **size)
    team = evoleven.load_team(tmp_path / "run" / "best.json")
    assert team.settings == evoleven.load_team("champion").settings and not team.modules
    assert {row["opponent"] for row in run.journal("matches")} == {"-1", "0", "1"}


def test_tactics_that_a_team_never_uses_do_not_drift(evolve):
    tuned, start = (evoleven.load_team(it).tactics for it in (evolve(genes="tactics"), "expert"))
    assert tuned.shot_chance == start.shot_chance and tuned.roam != start.roam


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


def test_by_default_a_table_evolves_at_full_strength(evolve):
    team, champion = evoleven.load_team(evolve(generations=0).path), evoleven.load_team("champion")
    assert (team.cells, len(team.actions)) == (144, 9)
    assert (team.tactics, team.formation) == (champion.tactics, champion.formation)


def test_a_keen_team_that_is_made_plain_is_keen_no_more(evolve):
    plain = evolve(start="champion", expert=False, generations=0).champion
    assert plain.tactics is None and plain.settings.keenness == 0


def test_a_table_evolves_on_from_tuned_tactics(evolve):
    tuned = evolve("tuned", genes="tactics", generations=1)
    team = evoleven.load_team(evolve(start=tuned.path, role_tables=True).path)
    assert len(team.tables) == 3 and team.tactics == evoleven.load_team(tuned.path).tactics


@pytest.mark.parametrize(
    ("options", "is_expert", "opponents"),
    [
        ({"expert": False}, False, ["scripted"]),
        ({"preset": "paper"}, False, ["scripted"]),
        ({"win_rate": "75%"}, True, ["scripted"]),
        ({"start": "swarm"}, False, ["scripted"]),
        ({"start": "swarm", "expert": True}, True, ["scripted", "expert", "champion"]),
        ({"start": "champion"}, True, ["scripted", "expert", "champion"]),
        ({"start": "champion", "expert": False}, False, ["scripted"]),
    ],
)
def test_the_budget_is_the_one_asked_for(evolve, options, is_expert, opponents):
    run = evolve(generations=0, half_time=2, **options)
    assert bool(evoleven.load_team(run.path).tactics) == is_expert
    assert [record["opponent"] for record in run.result["records"]] == opponents


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"genes": "tactics", "crossover": "one_point"}, "crossover has no effect"),
        ({"genes": "tactics", "expert": False}, "cannot be plain"),
        ({"spread": 0.3}, "spread has no effect"),
        ({"self_play": 0.5}, "self_play has no effect"),
        ({"scenario": "keepaway-3v2", "self_play": 1}, "takes no self_play"),
        ({"surrogate": False, "guided": 0.9}, "guided has no effect"),
        ({"win_rate": 50, "race_share": 1}, "race_share has no effect"),
    ],
)
def test_no_setting_is_silently_ignored(evolve, options, words):
    with pytest.raises(EvolevenError, match=words):
        evolve(**options)


def test_tactics_take_no_win_rate(evolve):
    with pytest.raises(EvolevenError, match="evolve tables, not tactics"):
        evolve(genes="tactics", win_rate=50)


def test_a_study_never_compares_cells_against_different_default_opponents(tmp_path):
    with pytest.raises(EvolevenError, match="different default opponents"):
        evoleven.study(tmp_path / "study", grid={"expert": [False, True]})


def test_any_mix_of_genes_evolves_and_resumes_exactly(evolve, outcome):
    start = evoleven.load_team("expert").replace(params=[0, 1])
    options = {"genes": ["params", "formation+table", "tactics"], "start": start, "half_time": 5}
    whole = evolve("whole", **options)
    evolve("parts", **options, generations=2)
    assert outcome(evolve("parts", **options, resume=True).path) == outcome(whole.path)
    assert whole.settings["genes"] == "table,tactics,formation,params"
    leader = whole.population[0]
    assert leader.tactics != start.tactics and leader.formation != start.formation
    assert all(leader.params != start.params)


def test_a_formation_climbs_alone(evolve):
    start = evoleven.load_team("scripted").replace(formation=evoleven.load_formation("4-3-3"))
    options = {"offspring": 24, "generations": 10, "expert": False, "formation": start.formation}
    run = evolve(genes="formation", fitness=lambda game: -game.team.ball_distance, **options)
    distances = run.logbook.select("ball_distance")
    assert sum(distances[-3:]) < sum(distances[:3]) - 6
    assert run.champion.replace(name=start.name, formation=start.formation) == start


@pytest.mark.parametrize(
    ("search", "best"),
    [
        (Separable(np.full(30, 0.5), 0.1), np.linspace(0.1, 0.9, 30)),
        (Climbing(np.full(30, 0.5), 0.1), np.linspace(0.1, 0.9, 30)),
        (Categorical(np.zeros(12), 0.1, np.ones((12, 4), bool)), np.arange(12) % 4),
    ],
)
def test_a_search_finds_a_plain_optimum(search, best):
    generator = np.random.default_rng(1)
    for _ in range(100):
        samples = search.sample(generator, 24)
        search.update(samples[abs(samples - best).sum(axis=1).argsort()])
    assert search.centre == pytest.approx(best, abs=0.05)


def test_objects_stand_for_files(evolve, tmp_path):
    def late(limit):
        @evoleven.feature
        def is_late(world):
            return world.time > limit

        return is_late

    def idle(world):
        return evoleven.skills.wait()

    start = evoleven.load_team("swarm").using(late(50))
    options = {"opponents": [idle, "swarm"], "half_time": 1}
    first = evolve("first", start=start, generations=0, **options)
    with pytest.raises(EvolevenError, match="is_late>, or data loaded there, changed"):
        evolve("first", start=evoleven.load_team("swarm").using(late(9)), resume=True, **options)
    run = evolve("first", start=start, generations=1, resume=True, report=True, **options)
    assert len(run.population) == 6 and run.population[0].modules == start.modules
    assert evoleven.load_run(run, modules=[late(50)]).population == run.population
    assert evolve("second", start=run, generations=0, half_time=1).champion.cells == 288
    standings = evoleven.tournament([first, idle], games=1, half_time=1, workers=1).standings
    assert {each.team for each in standings} == {str(first.path), "idle"}
    assert pandas.DataFrame(run.logbook)["generation"].tolist() == [0, 1]
    tiny = {"population": 2, "offspring": 2, "generations": 0, "test_games": 2, "half_time": 1}
    grid = {"start": [start, evoleven.load_team("swarm")]}
    evoleven.study(tmp_path / "study", grid=grid, runs=1, workers=1, **tiny)
    champions = [path.read_text() for path in sorted(tmp_path.glob("study/cell*/best.json"))]
    assert ["is_late" in text for text in champions] == [True, False]
