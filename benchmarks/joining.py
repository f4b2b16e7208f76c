"""A team and its coach join rcssserver while it pauses at each step, or while datagrams are lost.

Each time the players must get the types that the coach wanted, the game must finish, and the
server must exit normally. rcssserver listens on every interface, so give it a network of its own:

    unshare -Urn sh -c 'ip link set lo up; python -m benchmarks.joining'
"""

import argparse
import asyncio
import re
import signal
import sys
from contextlib import AsyncExitStack
from unittest.mock import patch

import evoleven
from benchmarks.client import rcssserver
from benchmarks.unreliable_network import HOST, dropping, unreliable_port
from evoleven.agent.client import coach, link, play_team, prepare, run

# Each step is the first datagram, or the one of that number, that starts so.
STEPS = {
    "first player": (link, b"(init Tried", 1),
    "sixth player": (link, b"(init Tried", 6),
    "coach": (coach, b"(init Tried", 1),
    "first type": (coach, b"(change_player_type", 1),
    "last player": (link, b"(init Tried", 11),
    "last type": (coach, b"(change_player_type 11", 1),
    "coach's bye": (coach, b"(bye", 1),
}
TEAMS = evoleven.load_team("champion"), evoleven.load_team("swarm")


def pausing(server, step, seconds):
    """Stops the server just before the step's datagram is sent."""
    module, start, number = STEPS[step]
    send, streams = module.send, set()

    async def send_to_a_paused_server(stream, datagram, to):
        if datagram.startswith(start) and stream not in streams:
            streams.add(stream)
            if len(streams) == number:
                server.send_signal(signal.SIGSTOP)
                asyncio.get_running_loop().call_later(seconds, server.send_signal, signal.SIGCONT)
        await send(stream, datagram, to)

    return patch.object(module, "send", send_to_a_paused_server)


async def lossy_port(stack, port, seed):
    """Relays stand in for the players' and the coaches' ports, also in `server_param`."""
    up, down, doors = dropping(0.1, seed), dropping(0.1, -seed), {}

    def renamed(datagram):
        ports = re.compile(rb"\((port|olcoach_port) \d+\)")
        return down(ports.sub(lambda it: b"(%s %d)" % (it[1], doors[it[1]]), datagram))

    for name, real in (b"port", port), (b"olcoach_port", port + 2):
        doors[name] = await stack.enter_async_context(unreliable_port(real, up, renamed))
    return doors[b"port"]


def trial(host=HOST, pause=None, loss_seed=None, options=()):
    """What went wrong, if anything did."""

    async def game(port, server):
        async with AsyncExitStack() as stack:
            ready = asyncio.Event()
            rival = asyncio.create_task(play_team(TEAMS[1], HOST, port, on_ready=ready.set))
            await ready.wait()
            if pause:
                stack.enter_context(pausing(server, *pause))
            if loss_seed:
                port = await lossy_port(stack, port, loss_seed)
            return await asyncio.gather(play_team(TEAMS[0], host, port, name="Tried"), rival)

    for team in TEAMS:
        prepare(team)
    # In synch mode, each lost (done) would hold the game up for over a second.
    options = [
        *options,
        "server::kick_off_wait=12",
        f"server::synch_mode={str(not loss_seed).lower()}",
    ]
    with rcssserver(1, *options) as (port, log, server):
        reports = run(game(port, server))
        status = server.wait(30)
        last = [line for line in log.read_text().splitlines() if line.startswith("(show")][-1]
    types = [int(kind) for kind in re.findall(r"\(\(r \d+\) (\d+)", last)]
    faults = {
        f"the server's status is {status}": status != 0,
        "the game did not finish": not all(report.finished for report in reports),
        f"errors {reports[0].errors}": reports[0].errors,
        "the server chose the types": types == list(range(11)),
    }
    return [fault for fault, happened in faults.items() if happened]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pauses", type=float, nargs="*", default=[0.3, 1, 2.5, 4])
    parser.add_argument("--lossy-games", type=int, default=20)
    given = parser.parse_args()
    trials = [{"host": "127.0.1.1"}, {"options": ["player::player_types=14"]}]
    trials += [{"pause": (step, seconds)} for step in STEPS for seconds in given.pauses]
    trials += [{"loss_seed": seed + 1} for seed in range(given.lossy_games)]
    failed = 0
    for each in trials:
        if faults := trial(**each):
            failed += 1
            print(each, "; ".join(faults))
    print(f"{len(trials) - failed} of {len(trials)} games went as they should")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
