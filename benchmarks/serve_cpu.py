"""The server's own CPU time for a game of `champion` against itself, on `serve` and on rcssserver.

    python -m benchmarks.serve_cpu [GAMES]

The two take turns, in synch mode and with a game log. Starting up is included.
"""

import re
import sys
from statistics import fmean

import evoleven
from evoleven.agent.client import prepare, run
from evoleven.arena.job import Rules
from evoleven.arena.launch.servers import rcssserver_command, serve_command
from evoleven.arena.launch.supervisor import Supervisor
from evoleven.arena.launch.venue import open_venue

TEAM = evoleven.load_team("champion")
TIMED = ["sh", "-c", '"$@"; times > times', "-"]


def cpu_seconds(server: str, seed: int, half_time: int = 300) -> float:
    rules = Rules(half_time=half_time)
    with open_venue(private_network=True) as venue:
        if server == "serve":
            command = serve_command(venue.port, rules, seed, kick_off_wait=8)
        else:
            command = rcssserver_command(venue.port, rules, seed, outside_team=False)
        timed = command._replace(arguments=[*TIMED, *command.arguments])
        run(Supervisor(venue, TEAM, TEAM, 20 * half_time).run(timed, watch_pace=False))
        times = re.findall(r"(\d+)m([\d.]+)s", (venue.folder / "times").read_text())
    return sum(60 * int(minutes) + float(seconds) for minutes, seconds in times)


def main(games: int) -> int:
    prepare(TEAM)
    cpu_seconds("serve", 0, half_time=1)  # compiles
    pairs = [(cpu_seconds("serve", n), cpu_seconds("rcssserver", n)) for n in range(games)]
    for ours, real in pairs:
        print(f"serve {ours:.2f} s, rcssserver {real:.2f} s")
    ours, real = map(fmean, zip(*pairs, strict=True))
    print(f"serve takes {ours / real:.0%} of rcssserver's CPU time")
    return ours > real


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 3))
