"""A relay between players and a server on this machine, which mistreats datagrams both ways."""

import asyncio
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import asyncio_dgram

HOST = "127.0.0.1"

# Turns one datagram into those that arrive in its place.
Mischief = Callable[[bytes], list[bytes]]


def dropping(share: float, seed: int = 0) -> Mischief:
    chance = random.Random(seed)
    return lambda datagram: [] if chance.random() < share else [datagram]


@asynccontextmanager
async def unreliable_port(port: int, up: Mischief, down: Mischief) -> AsyncIterator[int]:
    """A port that stands in for the server's. As there, each player then gets one of their own."""
    door = await asyncio_dgram.bind((HOST, 0))
    streams, tasks = [door], []

    async def carry(own, player) -> None:
        server = None
        while True:
            datagram, sender = await own.recv()
            if sender == player:
                out, to, mischief = own, server, up
            elif sender[1] == port:
                out, to, mischief = door, player, down
            else:
                out, to, mischief, server = own, player, down, sender
            for each in mischief(datagram):
                await out.send(each, to)

    async def admit() -> None:
        by_player = {}
        while True:
            datagram, player = await door.recv()
            if player not in by_player:
                streams.append(await asyncio_dgram.bind((HOST, 0)))
                by_player[player] = streams[-1]
                tasks.append(asyncio.create_task(carry(streams[-1], player)))
            for each in up(datagram):
                await by_player[player].send(each, (HOST, port))

    tasks.append(asyncio.create_task(admit()))
    try:
        yield door.sockname[1]
    finally:
        for task in tasks:
            task.cancel()
        for stream in streams:
            stream.close()
