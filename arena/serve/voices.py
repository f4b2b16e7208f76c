"""What players and the trainer say, and who hears it.

A player makes out one message a cycle from each team. From version 8 messages are heard in the next
cycle, that of the heeded player by choice. Version 7 hears the first, at once.
"""

import cmath
import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

from evoleven.arena.senses.hearing import EARSHOT
from evoleven.arena.serve.peers import Client

LONGEST_MESSAGE = 10
_MOST_MESSAGES = 10  # that are kept of one speaker in one cycle


class _Message(NamedTuple):
    speaker: Client
    words: str
    places: list[complex]  # everyone's, as it was said


class Voices:
    def __init__(self, seed: int, places: Any, bodies: Any) -> None:
        """`places` and `bodies` are live arrays of where each player stands and faces."""
        self._random = random.Random(seed)
        self._places, self._bodies = places, bodies
        self._said: dict[int, list[_Message]] = {}
        self._trainer_said: list[str] = []
        self._heard: set[tuple[int, int]] = set()  # by whom at once, and from which side
        self.hear_at_once: list[Client] = []

    def say(self, speaker: Client, words: str, time: int) -> None:
        messages = self._said.setdefault(speaker.index, [])
        if len(messages) == _MOST_MESSAGES:
            return
        places = self._places.tolist()
        messages.append(_Message(speaker, words, places))
        for listener in self.hear_at_once:
            offset, ear = (
                places[speaker.index] - places[listener.index],
                (listener.index, speaker.side),
            )
            if listener is speaker:
                listener.send(f'(hear {time} self "{words}")')
            elif abs(offset) <= EARSHOT and ear not in self._heard:
                self._heard.add(ear)
                angle = round(_bearing(offset, self._bodies[listener.index]))
                listener.send(f'(hear {time} {angle} "{words}")')

    def say_as_trainer(self, words: str, time: int) -> None:
        if len(self._trainer_said) < _MOST_MESSAGES:
            self._trainer_said.append(words)
            for listener in self.hear_at_once:
                listener.send(f'(hear {time} coach "{words}")')

    def deliver(self, listeners: list[Client], time: int) -> None:
        by_side: dict[int, list[_Message]] = {}
        for _, messages in sorted(self._said.items()):
            by_side.setdefault(messages[0].speaker.side, []).extend(messages)
        now = self._places.tolist(), self._bodies.tolist()
        for listener in listeners if by_side or self._trainer_said else ():
            if listener.version < 8:
                continue
            for words in self._trainer_said:
                listener.send(f'(hear {time} coach "{words}")')
            for message in self._said.get(listener.index, ()):
                listener.send(f'(hear {time} self "{message.words}")')
            for side in listener.complete_ears & by_side.keys():
                self._tell(listener, by_side[side], time, *now)
        self._said.clear()
        self._trainer_said.clear()
        self._heard.clear()

    def _tell(
        self,
        listener: Client,
        said: list[_Message],
        time: int,
        now: list[complex],
        bodies: list[float],
    ) -> None:
        here, side = listener.index, said[0].speaker.side
        heeded = self._said.get(listener.heeded, ())
        if heeded and heeded[0].speaker.side != side:
            heeded = ()
        if not (near := _audible(listener, heeded) or _audible(listener, said)):
            return
        speaker, words, _ = chosen = self._random.choice(near) if near[1:] else near[0]
        angle = int(_bearing(now[speaker.index] - now[here], bodies[here]))
        listener.send(f'(hear {time} {angle} {_who(listener, speaker)} "{words}")')
        for unheard in _audible(listener, said) if side in listener.partial_ears else ():
            if unheard is not chosen:
                listener.send(f"(hear {time} {_who(listener, unheard.speaker)})")


def _audible(listener: Client, said: Sequence[_Message]) -> list[_Message]:
    here = listener.index
    return [
        message
        for message in said
        if message.speaker is not listener
        and abs(message.places[message.speaker.index] - message.places[here]) <= EARSHOT
    ]


def _bearing(offset: complex, body: float) -> float:
    return math.remainder(math.degrees(cmath.phase(offset)) - body, 360.0)


def _who(listener: Client, speaker: Client) -> str:
    return f"our {speaker.number}" if speaker.side == listener.side else "opp"
