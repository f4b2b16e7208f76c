"""The games that default adapted dogs give, the same at half the step, and some cheats' chase.

python -m benchmarks.deadend.chase [SEEDS] [--workers N]

Every figure is from 2,000 fresh games, and a range is over the seeds.
"""

import numpy as np

from benchmarks.deadend.seeds import seeds_and_workers
from evoleven import deadend
from evoleven.deadend.game.state import FROM_EXIT_X, FROM_PLAYER_X, NEURON_WEIGHTS, TO_X
from evoleven.ga.workers import open_workers

GAMES = 2000
COLUMNS = {
    "Kills, %": lambda score: round(score.performance),
    "Median, s": lambda score: round(score.median_seconds, 1),
    "Within 1 s, %": lambda score: 100 * score.instant_games / score.games,
    "Out of time, %": lambda score: 100 * score.time_ups / score.games,
    "Chase": lambda score: round(score.chase, 2),
    "Interest": lambda score: round(score.interest, 2),
}


def scores(player, seed):
    trained = deadend.train(player=player, seed=seed)
    adapted = deadend.adapt(trained.dogs, players=player, seed=seed).dogs
    same = {"player": player, "games": GAMES, "seed": seed, "workers": 1}
    return {
        "trained": trained.score,
        "adapted": deadend.evaluate(adapted, **same),
        "adapted, half the step": deadend.evaluate(
            adapted, stage={"steps_per_second": 120}, **same
        ),
    }


def pulled(sense, pull):
    """Dogs that run towards one thing that they sense, or away from it."""
    neurons = np.zeros((5, NEURON_WEIGHTS))
    neurons[:2, sense : sense + 2], neurons[:2, TO_X:] = pull * np.eye(2), 5 * np.eye(2)
    return deadend.Dogs(format=2, genomes=[[*neurons.ravel().tolist(), 0, 0]])


def cheats():
    hunters = pulled(FROM_PLAYER_X, 1)
    return {
        "hunters": (hunters, {}),
        "hunters that start near": (hunters, {"dog_starts": [(3 + 5.4 * n, 7) for n in range(8)]}),
        "dogs that sit in the exit": (pulled(FROM_EXIT_X, 1), {}),
        "dogs that stand still": (pulled(FROM_PLAYER_X, 0), {}),
        "dogs that flee": (pulled(FROM_PLAYER_X, -1), {}),
    }


def show(player, name, found):
    cells = (sorted({read(score) for score in found}) for read in COLUMNS.values())
    ranges = (f"{it[0]:g}" + f" to {it[-1]:g}" * (len(it) > 1) for it in cells)
    print("|", " | ".join([player, name, *ranges]), "|", flush=True)


def main(seeds, count):
    print("| Player | Dogs |", " | ".join(COLUMNS), "|")
    for player in "ea", "cb":
        for name, (dogs, stage) in cheats().items():
            show(player, name, [deadend.evaluate(dogs, player=player, games=GAMES, stage=stage)])
        with open_workers(count) as workers:
            runs = list(workers.map(scores, [player] * len(seeds), seeds))
        for name in runs[0]:
            show(player, name, [run[name] for run in runs])
        moved = [
            run["adapted, half the step"].performance - run["adapted"].performance for run in runs
        ]
        print(f"Half the step moves kills by {min(moved):.1f} to {max(moved):.1f} points")


if __name__ == "__main__":
    main(*seeds_and_workers())
