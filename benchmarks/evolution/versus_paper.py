"""The default GA against the paper's, with the same number of matches and with half of it.

The budget counts every match that selection sees, the final race included.
Its default is a little above the largest in the paper's grid, which is 1,230.
"""

from common import parser, verdict

import evoleven
from evoleven.ga.football.evolve.settings import PAPER, EvolveSettings
from evoleven.ga.report.groups import compare
from evoleven.ga.report.sections import interval_text

PAPER_OFFSPRING = 4


def default_generations(matches):
    usual = EvolveSettings()
    training = matches / (1 + usual.race_share)
    return int((training - usual.offspring) // (usual.offspring + usual.rescored))


def main():
    options = parser(__doc__, "versus-paper")
    options.add_argument("--matches", type=int, default=1500)
    options.add_argument("--runs", type=int, default=10)
    arguments = options.parse_args()
    budget = arguments.matches
    paper = {"preset": "paper", "offspring": PAPER_OFFSPRING}
    contenders = {
        "paper": {**paper, "generations": (budget - PAPER["population"]) // PAPER_OFFSPRING},
        "default": {"generations": default_generations(budget)},
        "default-half": {"generations": default_generations(budget // 2)},
    }
    scores = {}
    for name, settings in contenders.items():
        folder = arguments.out / str(budget) / name
        shared = {"expert": False, "runs": arguments.runs, "grid": {}, "test_games": 60}
        evoleven.study(folder, resume=True, progress=True, **shared, **settings)
        results = [evoleven.load_run(run).result for run in sorted(folder.glob("cell-*"))]
        scores[name] = [result["score"] for result in results]
        matches = max(result["matches"] for result in results)
        print(f"{name}: {matches} matches, goal difference {interval_text(scores[name])}")
    [test] = compare({name: scores[name] for name in ("default", "paper")})
    print(f"Mann-Whitney test at equal matches: p = {test.p:.4f}")
    ahead = test.chance_higher > 0.5 and test.p < 0.05
    verdict(ahead and sum(scores["default-half"]) >= sum(scores["paper"]))


if __name__ == "__main__":
    main()
