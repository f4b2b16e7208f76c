"""Episodes on rcssserver.

The benchmark's keepaway runs in the server's own keepaway mode. For any other scenario, a trainer
puts everyone where an embedded game would start them, and shows the embedded judge each cycle.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from math import inf
from typing import Any

import asyncio_dgram

from evoleven.agent.client import prepare, run
from evoleven.agent.client.link import Address
from evoleven.agent.client.referee import HeardGame
from evoleven.agent.protocol.orders import DONE, END
from evoleven.agent.rules.params import ServerParams
from evoleven.agent.rules.pitch import HALF_WIDTH, LEFT, RIGHT, TEAM_SIZE
from evoleven.arena.job import EpisodeResult, Rules
from evoleven.arena.launch.keeper import HOST
from evoleven.arena.launch.match import keeps_private
from evoleven.arena.launch.servers import rcssserver_command
from evoleven.arena.launch.supervisor import STALL_LIMIT
from evoleven.arena.launch.venue import SOCKETS_A_TEAM, Venue, Void, open_venue
from evoleven.arena.scenario import SIDES, Scenario
from evoleven.arena.scenarios.batch import outcome_of
from evoleven.arena.scenarios.builtin import BUILTIN_SCENARIOS
from evoleven.arena.scenarios.compiled import CompiledScenario, Controls
from evoleven.arena.scenarios.episodes import Episodes
from evoleven.arena.scenarios.files import load_scenario
from evoleven.arena.scenarios.judge import judge
from evoleven.arena.scenarios.policy import Policy, PolicyPlayer
from evoleven.arena.scenarios.remote import NEW_KEEPAWAY_EPISODE, join_side
from evoleven.arena.scenarios.start import ENDLESS_HALF, start_episode
from evoleven.arena.scenarios.task import Episode
from evoleven.base.errors import EvolevenError
from evoleven.base.jit import entry_point
from evoleven.base.records import new_array
from evoleven.base.seeds import derive_seed

_KEEPAWAY_LOG = "episodes"
_BALL = re.compile(rb"\(\(b\) (\S+) (\S+) ")
_PLAYER = re.compile(rb'\(\(p "(\w+)" (\d+)[ a-z]*\) (\S+) (\S+) ')
_CALL = re.compile(rb"\(hear (?:referee )?(\d+) (?:referee )?([^)]*)\)")


@entry_point
def _draw_start(matches: Any, fresh: Any, tasks: Any, episodes: Any) -> None:
    start_episode(matches[0], fresh[0], tasks[0], episodes[0])


@entry_point
def _judge_cycle(matches: Any, tasks: Any, episodes: Any) -> int:
    judge(matches[0].game, tasks[0], episodes[0])
    return episodes[0].ending


class _Trainer:
    """In synch mode the server waits for it, so each `next_cycle` is one step."""

    def __init__(self, stream: Any, door: Address, links: list[Any]) -> None:
        self._stream, self._peer, self._links = stream, door, links
        self.heard, self.sight, self.time = HeardGame(), b"", 0
        self.new_episodes = 0

    async def say(self, *commands: str) -> None:
        for command in commands:
            await self._stream.send(command.encode() + END, self._peer)

    async def join(self) -> None:
        await self.say("(init (version 18))")
        await self._hear_until(b"(init")
        await self.say("(ear on)", "(eye on)")
        await self._hear_until(b"(think")

    async def next_cycle(self) -> None:
        await self._stream.send(DONE, self._peer)
        await self._hear_until(b"(think")
        for link in self._links:
            if link.ended.done() and (error := link.ended.result()):
                raise error

    def start_players(self, time: float) -> None:
        for link in self._links:
            link.player.mind.starts_at = time

    async def _hear_until(self, start: bytes) -> None:
        datagram = b""
        while not datagram.startswith(start):
            try:
                async with asyncio.timeout(STALL_LIMIT):
                    datagram, self._peer = await self._stream.recv()
            except TimeoutError:
                raise Void(f"it fell silent at cycle {self.time}") from None
            if datagram.startswith(b"(see_global"):
                self.sight, self.time = datagram, int(datagram.split(maxsplit=2)[1])
            elif datagram.startswith(b"(error"):
                raise Void(f"it told the trainer {datagram.rstrip(END).decode(errors='replace')}")
            elif b"referee" in datagram and (call := _CALL.match(datagram)):
                self.new_episodes += NEW_KEEPAWAY_EPISODE in datagram
                self.heard.hear(call[2].decode(), int(call[1]))


class _Staging:
    """An embedded game that is never played, but mirrors the server's for the judge."""

    def __init__(self, scenario: Scenario) -> None:
        self._compiled = compiled = CompiledScenario(scenario, None)
        self._matches, self._episodes = compiled.fresh.copy(), new_array(Episode, 1)
        self._game = self._matches[0].game
        self.opening(0)
        _judge_cycle(self._matches, compiled.tasks, self._episodes)

    def opening(self, seed: int) -> list[str]:
        compiled, game = self._compiled, self._game
        self._episodes["next_seed"] = seed
        _draw_start(self._matches, compiled.fresh, compiled.tasks, self._episodes)
        things = [("(ball)", game.ball, 0.0)] + [
            (f"(player {name.replace('_', ' ')})", game.players[index], game.players[index].body)
            for name, index in compiled.scenario.players.items()
        ]
        moves = [
            f"(move {name} {it.pos.real} {it.pos.imag} {body} {it.vel.real} {it.vel.imag})"
            for name, it, body in things
        ]
        return [*moves, "(recover)", f"(change_mode {compiled.scenario.mode})"]

    def judge(self, trainer: _Trainer, goals_before: dict[int, int]) -> EpisodeResult | None:
        game, heard, places = self._game, trainer.heard, self._game.players["pos"]
        game.mode, game.mode_side = heard.mode, heard.side
        goals = (heard.goals[side] - goals_before[side] for side in (LEFT, RIGHT))
        game.left_goals, game.right_goals = goals
        [(x, y)] = _BALL.findall(trainer.sight)
        game.ball.pos = complex(float(x), float(y))
        for side, number, x, y in _PLAYER.findall(trainer.sight):
            index = SIDES.index(side.decode()) * TEAM_SIZE + int(number) - 1
            places[index] = complex(float(x), float(y))
        if _judge_cycle(self._matches, self._compiled.tasks, self._episodes):
            return outcome_of(self._episodes[0], self._compiled.scenario)
        return None


async def _staged(
    trainer: _Trainer, staging: _Staging, count: int, seed: int
) -> list[EpisodeResult]:
    played: list[EpisodeResult] = []
    while len(played) < count:
        await trainer.say(*staging.opening(derive_seed("episode", seed, len(played))))
        trainer.start_players(trainer.time + 1)
        await trainer.next_cycle()
        goals, outcome = dict(trainer.heard.goals), None
        while not outcome:
            await trainer.next_cycle()
            outcome = staging.judge(trainer, goals)
        played.append(outcome)
        trainer.start_players(inf)
        for _ in range(ServerParams.tackle_cycles):  # for whoever is down to get up
            await trainer.next_cycle()
    return played


async def _refereed(
    trainer: _Trainer, scenario: Scenario, count: int, venue: Venue
) -> list[EpisodeResult]:
    """The server's keepaway has no time limit, so the trainer puts the ball out at ours."""
    await trainer.say("(change_mode play_on)")
    trainer.start_players(trainer.time + 1)
    limit = scenario.ends.cycles or 0
    for episode in range(count):
        began = trainer.time
        while trainer.new_episodes == episode:
            if trainer.time - began == limit - 1:
                await trainer.say(f"(move (ball) 0 {HALF_WIDTH - 1})")
            await trainer.next_cycle()
    lines = (venue.folder / f"{_KEEPAWAY_LOG}.kwy").read_text().splitlines()
    played, reward = [], scenario.reward
    for *_, length, cause in (line.split() for line in lines if not line.startswith("#")):
        ending, last = ("captured", reward.captured) if cause == "t" else ("out", reward.out)
        if ending == "out" and int(length) >= limit:
            ending, last = "out_of_time", 0.0
        played.append(EpisodeResult(reward.cycle * int(length) + last, int(length), ending))
    return played


def _keepaway_mode(scenario: Scenario) -> dict[str, object]:
    """The server's options, if its own keepaway has this scenario's start and rules."""

    def rules(it: Scenario) -> tuple[Any, ...]:
        ends, shaping = it.ends.model_dump(exclude={"cycles"}), it.reward.ball_to_goal
        places = [(side.players, side.shuffled) for side in it.lineups]
        return it.game, it.ball, places, ends, shaping, it.reward.player_to_ball

    benchmarks = (load_scenario(name) for name in BUILTIN_SCENARIOS if "keepaway" in name)
    if not scenario.ends.area or rules(scenario) not in map(rules, benchmarks):
        return {}
    size = 2 * scenario.ends.area.x[1]
    return {
        "keepaway": "true",
        "keepaway_length": size,
        "keepaway_width": size,
        "keepaway_log_dir": ".",
        "keepaway_log_fixed": "true",
        "keepaway_log_fixed_name": _KEEPAWAY_LOG,
    }


async def _drain(events: AsyncIterator[Any]) -> None:
    async for _ in events:
        pass


async def _play(
    venue: Venue, sides: list[PolicyPlayer], staging: _Staging | None, count: int, seed: int
) -> list[EpisodeResult]:
    links: list[Any] = []
    draining = asyncio.create_task(_drain(venue.events()))
    stream = await asyncio_dgram.from_socket(venue.sockets[-1])
    try:
        for side in sides:
            sockets = venue.sockets[side.side * SOCKETS_A_TEAM :]
            await join_side(side, (HOST, venue.port), sockets, links)
        trainer = _Trainer(stream, (HOST, venue.port + 1), links)
        await trainer.join()
        if staging:
            return await _staged(trainer, staging, count, seed)
        return await _refereed(trainer, sides[0].scenario, count, venue)
    finally:
        for link in links:
            link.leave()
        stream.close()
        draining.cancel()
        await asyncio.gather(draining, return_exceptions=True)


def play_on_rcssserver(
    scenario: Scenario, policy: Policy | None, controls: Controls, count: int, seed: int
) -> Episodes:
    if scenario.lines_up:
        raise EvolevenError(
            f"{scenario.name} is a whole game; on rcssserver, play it with evoleven.match, "
            "and a policy as evoleven.policy_team(policy)"
        )
    sides = [PolicyPlayer(scenario, side, policy, controls) for side in range(2)]
    for side in sides:
        prepare(side.as_team())
    own_mode = _keepaway_mode(scenario)
    staging = None if own_mode else _Staging(scenario)
    options: dict[str, Any] = {
        "auto_mode": "false",
        "coach_w_referee": "true",
        "game_logging": "false",
        "half_time": ENDLESS_HALF,
        **scenario.server_parameters,
        **own_mode,
    }
    with open_venue(keeps_private()) as venue:
        try:
            venue.start_server(*rcssserver_command(venue.port, Rules(), seed, False, **options))
            return Episodes.of(run(_play(venue, sides, staging, count, seed)))
        except Void as void:
            raise EvolevenError(f"rcssserver failed: {void}") from None
