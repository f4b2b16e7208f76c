"""What players say, and who hears it in the next cycle."""

import random
from typing import NamedTuple

from evoleven.agent.rules.vectors import exact_direction, wrap
from evoleven.arena.senses.experts import EARSHOT
from evoleven.arena.serve.client import Client
from evoleven.arena.serve.messages import Moment

LONGEST_MESSAGE = 10
_MOST_MESSAGES = 10  # that are kept of one player in one cycle


class _Message(NamedTuple):
    speaker: Client
    words: str
    places: list[complex]  # everyone's, as it was said


class Voices:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._said: dict[int, list[_Message]] = {}

    def say(self, speaker: Client, words: str, places: list[complex]) -> None:
        if len(words) <= LONGEST_MESSAGE:
            speaker.says += 1
            if len(messages := self._said.setdefault(speaker.index, [])) < _MOST_MESSAGES:
                messages.append(_Message(speaker, words, places))

    def deliver(self, listeners: list[Client], now: Moment) -> None:
        """A listener makes out one message of each team, by choice that of the player they heed."""
        by_side: dict[int, list[_Message]] = {}
        for _, messages in sorted(self._said.items()):
            by_side.setdefault(messages[0].speaker.side, []).extend(messages)
        for listener in listeners if by_side else ():
            here = listener.index
            for message in self._said.get(here, ()):
                listener.send(f'(hear {now.time} self "{message.words}")')
            for side in listener.complete_ears & by_side.keys():
                near = [
                    (speaker, words)
                    for speaker, words, places in by_side[side]
                    if speaker is not listener
                    and abs(places[speaker.index] - places[here]) <= EARSHOT
                ]
                if near:
                    self._tell(listener, near, now)
        self._said.clear()

    def _tell(self, listener: Client, near: list[tuple[Client, str]], now: Moment) -> None:
        heeded = [message for message in near if message[0] is listener.attention]
        speaker, words = chosen = self._random.choice(heeded or near)
        ear = now.bodies[listener.index]
        angle = int(wrap(exact_direction(now.bodies[speaker.index].pos - ear.pos) - ear.body))
        listener.send(f'(hear {now.time} {angle} {_who(listener, speaker)} "{words}")')
        if speaker.side in listener.partial_ears:
            near.remove(chosen)
            for unheard, _ in near:
                listener.send(f"(hear {now.time} {_who(listener, unheard)})")


def _who(listener: Client, speaker: Client) -> str:
    return f"our {speaker.number}" if speaker.side == listener.side else "opp"
