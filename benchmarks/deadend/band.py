"""Whether `Learner` holds 40 to 60% kills against eight ways of playing, and after a change.

python -m benchmarks.deadend.band [SEEDS] [--workers N]

In each sitting one player has 120 games, and then the next takes over unannounced for 80. The
learner thinks once a frame, as in `evoleven deadend play`. Odd seeds start from trained dogs, and
even seeds from untrained ones.
"""

import random
from itertools import product

import numpy as np

from benchmarks.deadend.players import HELD_OUT, TUNED_ON
from benchmarks.deadend.seeds import seeds_and_workers
from evoleven import deadend
from evoleven.ga.workers import open_workers

# Blind and wary players alternate, so that every change is a large one.
PLAYERS = [*TUNED_ON, *HELD_OUT]
GAMES, GAMES_AFTER_CHANGE, WINDOW = 120, 80, 20
LOW, HIGH = 35, 65


def play(game, learner, player, games):
    """A row for each game: 100 for a kill, its seconds, and 100 if it ran out of time."""
    rows, thinking = [], True
    for _ in range(games):
        while not game.autoplay(player):
            thinking = thinking and learner.think()
        rows.append(
            (100 * (game.outcome == "kill"), game.seconds, 100 * (game.outcome == "time up"))
        )
        learner.observe()
        game.restart(learner.dogs)
        thinking = True
    return np.array(rows)


def sitting(dogs, number, seed):
    random.seed(seed)
    game = deadend.Game(dogs, seed=seed)
    learner = deadend.Learner(game, band=(40, 60))
    first = play(game, learner, PLAYERS[number - 1], GAMES)
    return first, play(game, learner, PLAYERS[number], GAMES_AFTER_CHANGE)


def games_to_return(kills):
    """The first game after the change at which the last 20 were within 5 points of the band."""
    rates = np.convolve(kills, np.ones(WINDOW), "valid") / WINDOW
    return WINDOW + next(iter(np.flatnonzero((rates >= LOW) & (rates <= HIGH))), len(kills))


def spread(rates):
    inside = sum(LOW <= rate <= HIGH for rate in rates)
    return f"{min(rates):.0f} to {max(rates):.0f} ({inside} of {len(rates)})"


def main(seeds, count):
    starts = {seed: deadend.train(seed=seed).dogs if seed % 2 else "untrained" for seed in seeds}
    jobs = [(starts[seed], number, seed) for number, seed in product(range(len(PLAYERS)), seeds)]
    with open_workers(count) as workers:
        found = dict(
            zip(
                (job[1:] for job in jobs),
                workers.map(sitting, *zip(*jobs, strict=True)),
                strict=True,
            )
        )
    print("| Player | Games 21-120 | Back by game | Games 31-80 after | Median s | Out of time |")
    for number, player in enumerate(PLAYERS):
        alone = np.array([found[(number + 1) % len(PLAYERS), seed][0][WINDOW:] for seed in seeds])
        after = np.array([found[number, seed][1][:, 0] for seed in seeds])
        back = [games_to_return(kills) for kills in after]
        print(
            f"| {player.__name__} | {spread(alone[..., 0].mean(axis=1))} "
            f"| {max(back)} ({sum(games <= 30 for games in back)} of {len(back)} by 30) "
            f"| {spread(after[:, 30:].mean(axis=1))} "
            f"| {np.median(alone[..., 1]):.1f} | {alone[..., 2].mean():.1f}% |"
        )


if __name__ == "__main__":
    main(*seeds_and_workers())
