"""`evoleven report` on 100 runs of 300 generations in 4 groups. Their games are very short,
which changes nothing that a report reads."""

import os
import subprocess
import time

from common import EVOLEVEN, parser, verdict

import evoleven


def main():
    folder = parser(__doc__, "report").parse_args().out
    grid = {"mutation_rate": [0.1, 0.01, 0.001, 0.0001]}
    quick = {"half_time": 1, "test_games": 2}
    evoleven.study(folder, preset="paper", grid=grid, runs=25, resume=True, progress=True, **quick)
    page = folder / "all.html"
    start, before = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([*EVOLEVEN, "report", folder, "--out", page], check=True)
    wall, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - before
    print(f"100 runs: {wall:.1f} s, {cpu:.1f} CPU s, a page of {page.stat().st_size / 1e6:.1f} MB")
    verdict(wall < 15)


if __name__ == "__main__":
    main()
