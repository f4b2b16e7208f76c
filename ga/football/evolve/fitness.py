"""What one game is worth."""

from collections.abc import Callable

from evoleven.arena.job import MatchResult

GameFitness = Callable[[MatchResult], float]

# Goals are rare and noisy, so territory counts too. These are goals per percentage point.
HALF_WEIGHT = 0.01
AREA_WEIGHT = 0.03
# Without this, populations settle on clearing the ball and never score.
DOUBLED_GOALS = 2


def goals_fitness(result: MatchResult) -> float:
    """Goal difference with the first goals counted twice, plus a little for territory."""
    ours, theirs = result.team, result.opponent
    half = ours.in_rival_half - theirs.in_rival_half
    area = ours.in_rival_area - theirs.in_rival_area
    goals = ours.goals + min(ours.goals, DOUBLED_GOALS) - theirs.goals
    return goals + HALF_WEIGHT * half + AREA_WEIGHT * area


def paper_fitness(result: MatchResult) -> float:
    """Equations 1 and 2 of Fernández, Cotta and Campaña, as printed."""
    ours = result.team
    lead = ours.goals - result.opponent.goals
    play = 0.01 * ours.ball_distance + 0.1 * ours.in_rival_half + ours.in_rival_area
    if ours.goals == 0:
        return play
    return play + (100 * (lead + 1) if lead >= 0 else 99 / -lead)


def reward_fitness(result: MatchResult) -> float:
    assert result.episode
    return result.episode.reward


FITNESS: dict[str, GameFitness] = {
    "goals": goals_fitness,
    "paper": paper_fitness,
    "reward": reward_fitness,
}
