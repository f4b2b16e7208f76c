"""Keepers' mean hold times in 3v2 keepaway, embedded and in rcssserver's own keepaway mode.

Arguments name keepers or run folders. The default is the three built-in kinds.
"""

import sys

from scipy.stats import sem

import evoleven

EPISODES = {"embedded": 3000, "rcssserver": 300}


def main():
    for keepers in sys.argv[1:] or ("always-hold", "random-keepers", "hand-coded"):
        means = []
        for server, episodes in EPISODES.items():
            played = evoleven.play_scenario(
                "keepaway-3v2", team=keepers, episodes=episodes, seed=77, server=server
            )
            means.append(played.reward.mean())
            margin = 1.96 * sem(played.reward)
            print(f"{keepers}, {server}: {means[-1]:.2f} ± {margin:.2f} s; {played}", flush=True)
        print(f"{keepers}: rcssserver differs by {means[1] / means[0] - 1:+.1%}", flush=True)


if __name__ == "__main__":
    main()
