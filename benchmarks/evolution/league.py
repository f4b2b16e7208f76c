"""A league of 10 opponents on 2 workers: its time, and its last champion against each of them."""

import time

from common import parser, verdict

import evoleven
from evoleven.ga.football.evolve.summary import run_as_text


def main():
    options = parser(__doc__, "league")
    options.add_argument("--seed", type=int, default=1)
    arguments = options.parse_args()
    folder = arguments.out / f"seed-{arguments.seed}"
    resumed, start = folder.exists(), time.perf_counter()
    run = evoleven.evolve(
        folder, league=10, seed=arguments.seed, workers=2, resume=True, progress=True
    )
    minutes = (time.perf_counter() - start) / 60
    print(run_as_text(run))
    print(f"{minutes:.1f} minutes" + (", not counting the time before resuming" * resumed))
    records = run.result["records"]
    verdict(
        len(records) == 10 and all(it["wins"] > it["losses"] for it in records) and minutes < 15
    )


if __name__ == "__main__":
    main()
