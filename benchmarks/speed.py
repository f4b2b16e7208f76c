"""An embedded match against rcssserver's own process, two workers against one, and start-up.

rcssserver keeps its default polling and logs. Its 22 clients read nothing, and run in circles.
"""

import argparse
import asyncio
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from evoleven.agent.client import run
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import builtin_team, load_team
from evoleven.arena.job import MatchJob, fixtures
from evoleven.arena.launch.keeper import HOST
from evoleven.arena.launch.servers import find_rcssserver
from evoleven.arena.launch.venue import Ended, open_venue
from evoleven.arena.play import play_job, prepare
from evoleven.ga.football.evaluator import Evaluator

EVOLEVEN = [sys.executable, "-P", "-m", "evoleven"]
SERVER_OPTIONS = {
    "synch_mode": "true",
    "auto_mode": "true",
    "kick_off_wait": 5,
    "game_over_wait": 1,
    "nr_extra_halfs": 0,
    "penalty_shoot_outs": "false",
}


class TrivialPlayer(asyncio.DatagramProtocol):
    def __init__(self, number):
        self.orders = (
            [f"(move {-4 * number} {5 * number - 30})"] + ["(dash 40)"] * 8 + ["(turn 40)"]
        )
        self.cycles = 0

    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, data, server):
        if data.startswith(b"(think"):
            order = self.orders[self.cycles % len(self.orders)]
            self.transport.sendto(f"{order}(done)\0".encode(), server)
            self.cycles += 1


async def play_trivially(venue):
    players = []
    async for event in venue.events():
        if isinstance(event, Ended):
            break
        if "Waiting for players" in event:
            for index in range(22):
                transport, player = await asyncio.get_running_loop().create_datagram_endpoint(
                    lambda index=index: TrivialPlayer(index % 11 + 1),
                    sock=venue.sockets[index].dup(),
                )
                transport.sendto(b"(init T%d (version 19))\0" % (index // 11), (HOST, venue.port))
                players.append(player)
    for player in players:
        player.transport.close()
    assert min(player.cycles for player in players) >= 6000, "the match did not finish"


def rcssserver_cpu():
    with open_venue(private_network=True) as venue:
        ports = {"port": venue.port, "coach_port": venue.port + 1, "olcoach_port": venue.port + 2}
        options = [f"server::{name}={value}" for name, value in (SERVER_OPTIONS | ports).items()]
        timed = ["bash", "-c", 'TIMEFORMAT="%U %S"; { time "$@" 2>&1; } 2>cpu', "-"]
        venue.start_server([*timed, find_rcssserver(), *options], {"RCSS_CONF_DIR": "."})
        run(play_trivially(venue))
        return sum(map(float, (venue.folder / "cpu").read_text().split()))


def pairings(specs):
    scripted = builtin_team("scripted")
    chance = random.Random(1)
    tables = [Team("any", (tuple(chance.choices(range(9), k=144)),)) for _ in range(20)]
    sides = {
        f"{spec} against scripted": [(load_team(spec), scripted)] * 20
        for spec in ["scripted", "swarm", *specs]
    }
    sides["20 random tables against scripted"] = [(table, scripted) for table in tables]
    for pair in ("veteran", "expert"), ("champion", "expert"), ("champion", "champion"):
        sides[" against ".join(pair)] = [tuple(map(builtin_team, pair))] * 20
    return {
        name: [MatchJob(*pair, fixtures(2, "speed", at)) for at, pair in enumerate(pairs)]
        for name, pairs in sides.items()
    }


def embedded_cpu(jobs):
    start = time.process_time()
    games = sum(len(play_job(job)) for job in jobs)
    return (time.process_time() - start) / games


def games_a_second(workers, games=400):
    scripted = builtin_team("scripted")
    with Evaluator(workers) as evaluator:
        evaluator.outcomes([MatchJob(scripted, scripted, fixtures(4, "warm"))])
        start = time.perf_counter()
        evaluator.outcomes([MatchJob(scripted, scripted, fixtures(games, "scale"))])
        return games / (time.perf_counter() - start)


def command_cost(*arguments, **environment):
    start = time.perf_counter()
    process = subprocess.Popen(
        [*EVOLEVEN, *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
    )
    _, status, _ = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teams", nargs="*", type=Path, help="more teams to time against scripted")
    jobs = pairings(parser.parse_args().teams)
    for first, *_ in jobs.values():
        prepare(first)
        play_job(first)
    before = {name: embedded_cpu(each) for name, each in jobs.items()}
    server = rcssserver_cpu()
    print(f"rcssserver's own process: {server:.2f} CPU s a match")
    for name, each in jobs.items():
        cpu = (before[name] + embedded_cpu(each)) / 2
        print(f"{name}: {1000 * cpu:.1f} ms, 1/{server / cpu:.0f}")
    one, two = games_a_second(1), games_a_second(2)
    print(f"1 worker {one:.0f} games a second, 2 workers {two:.0f}: {two / one:.2f} times")
    match = ("match", "scripted", "swarm")
    print(f"--help: {min(command_cost('--help') for _ in range(3)):.2f} s")
    print(f"one match: {min(command_cost(*match) for _ in range(3)):.2f} s")
    with tempfile.TemporaryDirectory() as cache:
        print(f"one match, compiling first: {command_cost(*match, EVOLEVEN_CACHE=cache):.0f} s")


if __name__ == "__main__":
    main()
