"""A game that is not Dead End: a tennis opponent that adapts to whoever is playing."""

import random

import evoleven

# The opponent's genes: running speed, reaction time, and how near the lines it dares to aim.
GENES, LOW, HIGH = [3.0, 0.3, 0.5], [0.5, 0.0, 0.0], [8.0, 1.0, 1.0]
HALF_COURT, FLIGHT_SECONDS, RACKET, LONG_RALLY = 4, 1.2, 1, 12


def rally(opponent, player, chance):
    """Whether the opponent wins the point, and how good it was: long rallies are good."""
    sides, places = [opponent, player], [0.0, 0.0]
    for shots in range(100):
        hitter, runner = shots % 2, 1 - shots % 2
        ball = chance.gauss(chance.choice([-1, 1]) * sides[hitter][2] * HALF_COURT, 0.8)
        speed, reaction, _ = sides[runner]
        is_out = abs(ball) > HALF_COURT
        if is_out or abs(ball - places[runner]) > speed * (FLIGHT_SECONDS - reaction) + RACKET:
            winner = runner if is_out else hitter
            return winner == 0, min(shots / LONG_RALLY, 1)
        places[runner] = ball
    return 0.5, 0  # a draw, and a dull one


def rehearsal(genes, seed):
    return rally(genes, [4.0, 0.3, 0.55], random.Random(seed))


learner = evoleven.OpponentLearner(GENES, LOW, HIGH, band=(40, 60), play=rehearsal)
chance, shares = random.Random(1), {}
# These two stand in for people. The learner is not told when one hands over to the other.
for name, player in {"beginner": [2.5, 0.4, 0.5], "champion": [6.0, 0.2, 0.65]}.items():
    lost = 0
    for _ in range(200):
        opponent_won, quality = rally(learner.opponents, player, chance)
        learner.tell(opponent_won, quality)
        lost += opponent_won
        for _frame in range(3):
            learner.think(seconds=0.002)
    shares[name] = lost / 2
    print(f"The {name} lost {shares[name]:.0f}% of points, to {learner.opponents.round(2)}")
