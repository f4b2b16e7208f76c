"""Formations: where each player starts, and where they belong for each place of the ball."""

from dataclasses import dataclass

import numpy as np

from evoleven.agent.rules.pitch import (
    HALF_LENGTH,
    HALF_WIDTH,
    MAX_SAMPLES,
    PITCH_MARGIN,
    ROLES,
    TEAM_SIZE,
)
from evoleven.base.errors import EvolevenError

MIN_SAMPLE_GAP = 0.001  # metres

Lineup = tuple[complex, ...]


@dataclass(frozen=True)
class Formation:
    """Places are in the team's frame, own goal at -x. Player 1 is the goalie."""

    name: str
    roles: tuple[int, ...]  # for each player, an index into ROLES; the goalie's is not used
    start: Lineup  # at kick-offs
    balls: tuple[complex, ...]  # the sample places of the ball
    lineups: tuple[Lineup, ...]  # one for each of those

    def __post_init__(self) -> None:
        # Compiled code checks no bounds, so no formation may exist that would send it astray.
        if len(self.roles) != TEAM_SIZE or not set(self.roles) <= set(range(len(ROLES))):
            raise EvolevenError(f"roles: each of the {TEAM_SIZE} players needs one")
        if not 1 <= len(self.balls) <= MAX_SAMPLES:
            raise EvolevenError(f"{len(self.balls)} samples; a formation has 1 to {MAX_SAMPLES}")
        if len(self.lineups) != len(self.balls):
            raise EvolevenError("each sample needs a place for the ball and places for the players")
        _check_lineup(self.start, "start")
        for number, place in enumerate(self.start, 1):
            if place.real > 0:
                raise EvolevenError(f"start: player {number} is in the rival half (x is above 0)")
        for index, (ball, lineup) in enumerate(zip(self.balls, self.lineups, strict=True)):
            _check_place(ball, f"sample {index}: the ball")
            _check_lineup(lineup, f"sample {index}")
        gaps = np.abs(np.subtract.outer(self.balls, self.balls))
        for first, second in np.argwhere(np.triu(gaps < MIN_SAMPLE_GAP, 1)):
            raise EvolevenError(f"samples {first} and {second} have the ball in the same place")


def _check_lineup(lineup: Lineup, where: str) -> None:
    if len(lineup) != TEAM_SIZE:
        raise EvolevenError(f"{where}: {len(lineup)} players instead of {TEAM_SIZE}")
    for number, place in enumerate(lineup, 1):
        _check_place(place, f"{where}: player {number}")


def _check_place(place: complex, what: str) -> None:
    length, width = HALF_LENGTH + PITCH_MARGIN, HALF_WIDTH + PITCH_MARGIN
    if not (abs(place.real) <= length and abs(place.imag) <= width):
        raise EvolevenError(
            f"{what} at ({place.real:g}, {place.imag:g}) is off the pitch; "
            f"x must be within {length:g} m of 0, and y within {width:g} m"
        )
