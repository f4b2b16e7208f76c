"""Teams evolved to win 25%, 50% and 75% against `scripted`, measured on 400 fresh games."""

from common import parser, verdict

import evoleven


def main():
    options = parser(__doc__, "win-rates")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--targets", type=int, nargs="+", default=[25, 50, 75])
    arguments = options.parse_args()
    misses = []
    for target in arguments.targets:
        folder = arguments.out / f"{target}-seed-{arguments.seed}"
        settings = {"win_rate": target, "seed": arguments.seed, "test_games": 400}
        result = evoleven.evolve(folder, resume=True, report=False, **settings).result
        print(f"asked for {target}%: won {result['win_rate']:.1%} ({result['matches']} matches)")
        misses.append(abs(100 * result["win_rate"] - target))
    verdict(max(misses) <= 8)


if __name__ == "__main__":
    main()
