"""The default on-line rule against the paper's, and how well it holds a band of kill rates.

python benchmarks/deadend_rules.py [FIRST_SEED]

Every figure is from 2,000 fresh games a run, as a mean of 10 runs with its 95% interval.
"""

import sys

import numpy as np

from evoleven import deadend
from evoleven.deadend.game.simulator import PLAYERS, compile_game
from evoleven.ga.report.sections import interval_text
from evoleven.ga.workers import open_workers

RUNS = 10
FIRST_SEED = 101  # The rule's constants were chosen on other seeds.
BAND, TOLERANCE = (40, 60), 5


def scores(player, seed):
    trained = deadend.train(player=player, seed=seed)
    rules = {"paper's rule": {"rule": "paper"}, "default rule": {}, "band 40-60": {"band": BAND}}
    if player == "ea":
        rules["band 40-60, then cb"] = {"band": BAND, "players": ["ea", "cb"]}
    found = {"off-line": trained.score}
    for name, settings in rules.items():
        settings = {"players": player, "seed": seed, "measure_every": 125_000, **settings}
        found[name] = deadend.adapt(trained.dogs, **settings).score
    return found


def show(player, runs):
    for name in runs[0]:
        own = [run[name] for run in runs]
        kills = np.array([score.performance for score in own])
        notes = ""
        if name == "default rule":
            gains = [run[name].interest - run["paper's rule"].interest for run in runs]
            notes = f"I above the paper's rule: {interval_text(gains, 3)}"
        elif name.startswith("band"):
            near = (kills >= BAND[0] - TOLERANCE) & (kills <= BAND[1] + TOLERANCE)
            notes = f"P {kills.min():.0f} to {kills.max():.0f}; {near.sum()} runs within 5 points"
        observed = interval_text([score.interest for score in own], 3)
        survival = interval_text([score.survival.value for score in own], 3)
        print(
            f"| {player} | {name} | {interval_text(kills, 1)} | {observed} | {survival} | {notes}"
        )


if __name__ == "__main__":
    first = int(sys.argv[1]) if len(sys.argv) > 1 else FIRST_SEED
    compile_game()
    print("| Player | Dogs | P | I | Survival I |")
    with open_workers() as workers:
        for player in PLAYERS:
            show(player, list(workers.map(scores, [player] * RUNS, range(first, first + RUNS))))
