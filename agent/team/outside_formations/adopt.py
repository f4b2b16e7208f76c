"""Fills in what outside formations lack: our roles, and legal places for a kick-off."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evoleven.agent.rules.pitch import (
    CENTRE_CIRCLE,
    DEFENDER,
    FORWARD,
    HALF_LENGTH,
    HALF_WIDTH,
    MIDFIELDER,
    TEAM_SIZE,
)
from evoleven.agent.team.formation import Formation
from evoleven.base.errors import EvolevenError

GOALIE = -1

# A file's short type comes first where it has one, so the first match wins.
_ROLE_ENDINGS = {
    GOALIE: ("g", "goalie", "goalkeeper"),
    DEFENDER: ("df", "back", "sweeper", "stopper", "defender"),
    MIDFIELDER: ("mf", "half", "midfielder"),
    FORWARD: ("fw", "forward", "striker", "attacker"),
}

FRONT_LINE = -1.5  # the most forward x at a kick-off
CIRCLE_CLEARANCE = CENTRE_CIRCLE + 0.85


def adopt(
    source: object,
    role_words: Sequence[Sequence[str]],
    balls: Sequence[complex],
    lineups: Sequence[Sequence[complex]],
) -> Formation:
    """`role_words` holds whatever the file calls each player: a type, a name, both or nothing."""
    name = source.stem if isinstance(source, Path) else "formation"
    try:
        # Checks the samples before anything is derived from them.
        bare = Formation(
            name,
            (DEFENDER,) * TEAM_SIZE,
            (0j,) * TEAM_SIZE,
            tuple(balls),
            tuple(map(tuple, lineups)),
        )
    except EvolevenError as error:
        raise EvolevenError(f"{source}: {error}") from None
    named = [_named_role(words) for words in role_words]
    goalie = named.index(GOALIE) if GOALIE in named else 0
    order = [goalie, *(player for player in range(TEAM_SIZE) if player != goalie)]
    ordered = tuple(tuple(lineup[player] for player in order) for lineup in bare.lineups)
    central = ordered[min(range(len(balls)), key=lambda sample: abs(balls[sample]))]
    roles = _roles([named[player] for player in order], central)
    return replace(bare, roles=roles, start=_kick_off_places(central), lineups=ordered)


def _named_role(words: Sequence[str]) -> int | None:
    for word in map(str.lower, words):
        for role, (short, *endings) in _ROLE_ENDINGS.items():
            if word == short or word.endswith(tuple(endings)):
                return role
    return None


def _roles(named: list[int | None], central: Sequence[complex]) -> tuple[int, ...]:
    """A player without a telling name gets the third of the team's depth that they stand in."""
    depths = [place.real for place in central[1:]]
    back, depth = min(depths), max(depths) - min(depths)
    thirds = [min(int(3 * (x - back) / depth), FORWARD) if depth else MIDFIELDER for x in depths]
    pairs = zip(named[1:], thirds, strict=True)
    return (0, *(third if role is None or role == GOALIE else role for role, third in pairs))


def _kick_off_places(central: Sequence[complex]) -> tuple[complex, ...]:
    """The shape for a central ball, squeezed into the own half and out of the centre circle."""
    front = max(place.real for place in central)
    squeeze = (HALF_LENGTH + FRONT_LINE) / (HALF_LENGTH + max(front, FRONT_LINE))
    places = []
    for place in central:
        x = max(squeeze * (place.real + HALF_LENGTH), 0.5) - HALF_LENGTH
        y = min(max(place.imag, 0.5 - HALF_WIDTH), HALF_WIDTH - 0.5)
        if abs(complex(x, y)) < CIRCLE_CLEARANCE:
            x = -((CIRCLE_CLEARANCE**2 - y**2) ** 0.5)
        places.append(complex(round(x, 2), round(y, 2)))
    return tuple(places)
