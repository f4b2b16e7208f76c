import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoleven import load_team
from evoleven.agent.mind.table import FEATURES, Action, situations
from evoleven.arena.job import Fixture, MatchJob, MatchResult, SideStats, fixtures
from evoleven.ga.football.evaluator import _batches
from evoleven.ga.football.evolve.fitness import goals_fitness, paper_fitness
from evoleven.ga.football.evolve.genome import TableGenome, diversity, genes_of
from evoleven.ga.football.evolve.members import Member, ScoredGame, estimate_scores
from evoleven.ga.football.evolve.settings import EvolveSettings
from evoleven.ga.football.evolve.surrogate import Surrogate
from evoleven.ga.football.tournament import ratings
from evoleven.ga.toolbox import seeded

SCRIPTED = load_team("scripted")
GENOME = TableGenome(SCRIPTED)


def game(scored, received):
    sides = SideStats(scored, 20.0, 50.0, 4.0), SideStats(received, 20.0, 50.0, 4.0)
    return MatchResult(Fixture(0, True), *sides, np.zeros((3, 144), int))


@pytest.mark.parametrize(
    ("score", "f2"), [((0, 0), 0), ((0, 5), 0), ((1, 1), 100), ((3, 1), 300), ((1, 4), 33)]
)
def test_the_papers_fitness_is_as_printed(score, f2):
    assert paper_fitness(game(*score)) == pytest.approx(0.2 + 5 + 4 + f2)


def test_only_the_papers_fitness_prefers_a_rout_to_a_goalless_draw():
    assert paper_fitness(game(1, 20)) > paper_fitness(game(0, 0))
    assert goals_fitness(game(1, 20)) < goals_fitness(game(0, 0)) < goals_fitness(game(1, 0))


@given(st.integers(0, 1000))
def test_a_mutated_gene_always_takes_another_action(seed):
    genes = genes_of(SCRIPTED)
    with seeded(seed):
        GENOME.mutate_genes(genes, 1)
    assert all(
        0 <= new < 9 and new != old for new, old in zip(genes, *SCRIPTED.tables, strict=True)
    )


@given(st.integers(0, 1000))
def test_a_rule_sets_one_action_on_one_side_of_kickable(seed):
    genes = genes_of(SCRIPTED)
    with seeded(seed):
        GENOME.mutate_rule(genes, 1, GENOME.rule_odds(np.ones(144)))
    cells = zip(situations(FEATURES), genes, *SCRIPTED.tables, strict=True)
    assert len({(cell["kickable"], new) for cell, new, old in cells if new != old}) == 1


def test_rules_start_from_the_cells_in_use():
    visits = np.zeros(144)
    visits[[0, 40]] = 5000, 20
    weights = np.diff(GENOME.rule_odds(visits), prepend=0)
    assert weights[0] > 0.5 and weights[40] > 0.3


def test_genes_and_role_tables_convert_both_ways():
    team = replace(SCRIPTED, tables=((0,) * 144, (1,) * 144, *SCRIPTED.tables))
    assert TableGenome(team).team(genes_of(team), team.name) == team


def test_diversity_is_the_mean_distance_between_members():
    assert diversity([[0, 0], [0, 1], [0, 2]], np.array([0.0, 9.0])) == pytest.approx((50, 100))


def members_with(*tallies):
    members = [Member([0], number) for number in range(len(tallies))]
    for member, tally in zip(members, tallies, strict=True):
        member.tallies = tally
    return members


def test_one_lucky_game_does_not_outrank_a_long_good_record():
    lucky, proven, _ = members = members_with({0: (1, 3.0)}, {0: (40, 60.0)}, {0: (60, 0.0)})
    estimate_scores(members, 4)
    assert proven.score > lucky.score
    estimate_scores(members, 0)
    assert (lucky.score, proven.score) == pytest.approx((3, 1.5))


def test_meeting_an_easy_opponent_is_no_advantage():
    tallies = {0: (5, 25.0)}, {1: (5, 5.0)}, {0: (50, 250.0), 1: (50, 0.0)}
    easy, hard, _ = members = members_with(*tallies)
    estimate_scores(members, 4)
    assert hard.score > easy.score


def test_the_surrogate_finds_one_good_gene_in_noisy_games_and_guides_towards_it():
    cell, visits, surrogate = 36, np.full(144, 50.0), Surrogate(GENOME)
    with seeded(1):
        teams = [GENOME.random_genes() for _ in range(2000)]
        scores = [3 * (team[cell] == Action.DRIVE) + random.gauss(0, 1) for team in teams]
        surrogate.remember(
            [(t, ScoredGame(0, game(0, 0), s)) for t, s in zip(teams, scores, strict=True)]
        )
        surrogate.fit(visits)
        assert np.corrcoef(surrogate.predict(teams), scores)[0, 1] > 0.5
        for direction, share in (1, 1.0), (-1, 0.0):
            for team in teams[:20]:
                surrogate.guide(team, 1, direction)
            assert np.mean([team[cell] == Action.DRIVE for team in teams[:20]]) == share


def so_many(count):
    return SimpleNamespace(count=count, max_jobs_each=2)


@given(st.lists(st.integers(0, 300), max_size=8), st.integers(1, 40))
def test_batches_hold_every_game_once_and_in_order(sizes, workers):
    jobs = [MatchJob(SCRIPTED, SCRIPTED, fixtures(size, at)) for at, size in enumerate(sizes)]
    batched = [
        it for batch in _batches(jobs, so_many(workers)) for job in batch for it in job.fixtures
    ]
    assert batched == [it for job in jobs for it in job.fixtures]


def test_a_default_generation_has_work_for_32_workers():
    usual = EvolveSettings()
    jobs = [MatchJob(SCRIPTED, SCRIPTED, fixtures(usual.games))] * (
        usual.offspring + usual.rescored
    )
    assert len(list(_batches(jobs, so_many(32)))) >= 32


def test_ratings_recover_the_strengths_behind_the_games():
    true = np.array([200.0, 0.0, -200.0])
    wins = 100_000 / (1 + 10 ** ((true[None, :] - true[:, None]) / 400)) * (1 - np.eye(3))
    counts = np.stack([wins, 0 * wins, wins.T], axis=2)
    assert ratings(counts).mean == pytest.approx(true, abs=0.1)


def test_an_unbeaten_team_has_a_finite_rating_and_a_wide_interval():
    counts = np.array([[[0, 0, 0], [10, 0, 0]], [[0, 0, 10], [0, 0, 0]]])
    rating, low, high = ratings(counts)
    assert 0 < low[0] < rating[0] < high[0] < 2000
    assert high[0] - low[0] > 100


@pytest.mark.parametrize(("teams", "games"), [(2, 2), (8, 1), (6, 4)])
def test_ratings_are_covered_after_few_games(teams, games):
    generator, covered = np.random.default_rng(0), []
    for _ in range(300):
        true = generator.normal(0, 170, teams)
        chances = 1 / (1 + 10 ** ((true[None, :] - true[:, None]) / 400))
        wins = np.triu(generator.binomial(games, chances), 1)
        wins += np.tril(games - wins.T, -1)
        _, low, high = ratings(np.stack([wins, 0 * wins, wins.T], axis=2))
        covered.append((low <= true - true.mean()) & (true - true.mean() <= high))
    assert np.mean(covered) > 0.94
