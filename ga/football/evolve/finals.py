"""After the last generation: a race picks the champion, and games on fresh seeds measure it."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from deap import tools

from evoleven.arena.scenarios.episodes import Episodes
from evoleven.arena.series import WinRecord
from evoleven.base.intervals import mean_band
from evoleven.ga.football.evolve import league
from evoleven.ga.football.evolve.evolution import Evolution
from evoleven.ga.football.evolve.genome import genes_of
from evoleven.ga.football.evolve.members import Member, ScoredGame
from evoleven.ga.football.evolve.scorer import Pairing, pair
from evoleven.ga.toolbox import seeded

FINALISTS = 16
# Telling win rates a few points apart takes hundreds of games, however short the evolution was.
WIN_RATE_RACE_PER_TEST_GAME = 8


def choose_champion(evolution: Evolution, generation: int) -> Member:
    """Successive halving among the hall of fame: each round, half as many play twice as much."""
    settings, scorer = evolution.settings, evolution.scorer
    for member in evolution.population:
        if member.number == evolution.league_winner:
            return member
    rungs = evolution.rungs()
    hall = tools.HallOfFame(FINALISTS + len(rungs))
    hall.update(evolution.population[:FINALISTS] + rungs if rungs else evolution.population)
    field: list[Member] = list(hall)
    budget = round(settings.race_share * scorer.played)
    if settings.win_rate:
        budget = WIN_RATE_RACE_PER_TEST_GAME * settings.test_games
    rounds = (len(field) - 1).bit_length()
    record: dict[int, list[ScoredGame]] = {member.number: [] for member in field}

    def standing(member: Member) -> float:
        games = record[member.number]
        if settings.win_rate:
            wins = fmean(game.lead > 0 for game in games) if games else float("inf")
            return -abs(100 * wins - settings.win_rate)
        prior = settings.prior_games + 1
        return (prior * member.score + sum(game.fitness for game in games)) / (prior + len(games))

    for stage in range(rounds):
        games = budget // (rounds - stage) // len(field)
        if settings.win_rate:  # no earlier score says who is near it
            games = max(games, 1)
        budget -= games * len(field)
        pairings = _race_pairings(evolution, field, games, stage)
        for pairing, played in zip(
            pairings, scorer.play(pairings, "race", generation), strict=True
        ):
            record[pairing.member.number] += played
            pairing.member.credit(played)
        field = sorted(field, key=standing, reverse=True)[: -(-len(field) // 2)]
    return field[0]


def _race_pairings(
    evolution: Evolution, field: Sequence[Member], games: int, stage: int
) -> list[Pairing]:
    """Every finalist meets the same opponents equally often."""
    pool = range(len(evolution.form))
    with seeded(evolution.settings.seed, "race", stage):
        drawn = league.draw_opponents(evolution.form, games)
    if evolution.settings.win_rate or evolution.settings.schedule != "hardest":
        drawn = [game % len(pool) for game in range(games)]
    return [pair(member, o, drawn.count(o)) for member in field for o in pool if o in drawn]


def measure_champion(evolution: Evolution, champion: Member, generation: int) -> dict[str, Any]:
    """The run's result, from games that no selection has seen."""
    scorer, games = evolution.scorer, evolution.settings.test_games
    given = evolution.settings.opponents
    names = [*given, *(f"league-{at + 1}" for at in range(len(given), len(scorer.pool)))]
    matches = scorer.played
    pairings = [pair(champion, opponent, games) for opponent in range(len(scorer.pool))]
    by_opponent = scorer.play(pairings, "test", generation)
    if not all(by_opponent):
        raise scorer.nothing_counted()
    fresh = [game for played in by_opponent for game in played]
    result = {
        "generations": generation,
        "matches": matches,
        "failed": scorer.failed,
        "score_name": "Goal difference on fresh seeds",
        "score": fmean(game.lead for game in fresh),
        "win_rate": fmean(game.lead > 0 for game in fresh),
        "training_fitness": champion.mean_fitness,
        "fresh_fitness": fmean(game.fitness for game in fresh),
        "records": [
            {"opponent": name, **WinRecord.of([g.result for g in played]).as_json()}
            for name, played in zip(names, by_opponent, strict=True)
        ],
        "champion": champion.number,
        "actions": genes_of(scorer.genome.team(champion)),
        "visits": scorer.genome.visits(fresh).round(2).tolist(),
    }
    return _with_rewards(result, by_opponent) if evolution.settings.scenario else result


def _with_rewards(
    result: dict[str, Any], by_opponent: Sequence[Sequence[ScoredGame]]
) -> dict[str, Any]:
    for record, games in zip(result["records"], by_opponent, strict=True):
        episodes = Episodes.of([game.result.episode for game in games if game.result.episode])
        _, low, high = map(float, mean_band(episodes.reward))
        record |= episodes.as_json() | {"reward_interval": (low, high) if low < high else None}
    score = fmean(record["mean_reward"] for record in result["records"])
    return result | {"score_name": "Reward on fresh seeds", "score": score}
