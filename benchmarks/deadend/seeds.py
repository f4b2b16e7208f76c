"""The command line of a benchmark that repeats over seeds."""

import argparse

FIRST_SEED = 101  # The learner's constants were chosen on other seeds.


def seeds_and_workers():
    parser = argparse.ArgumentParser()
    parser.add_argument("seeds", type=int, nargs="?", default=10)
    parser.add_argument("--workers", type=int)
    asked = parser.parse_args()
    return range(FIRST_SEED, FIRST_SEED + asked.seeds), asked.workers
