"""What a player senses in one cycle: the only way into the mind, from either body.

Vectors are complex numbers, x + yj. Places are in the team's frame, in which it attacks +x; the
right team's is the pitch turned by 180 degrees. A shoot-out is at one goal, so there the frame
turns with each penalty. "From the face" means that +x is where the head points and +y is to its
right.
"""

from typing import Annotated

import numpy as np

from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.agent.rules.vectors import squared
from evoleven.agent.rules.vision import NORMAL
from evoleven.base.jit import inlined
from evoleven.base.records import Array, Record

# Whose restart or offence a mode names.
OURS = 1
THEIRS = -1

# Whose shirt a player wears. A stranger is felt close by, outside the cone, and shows none.
MATE, RIVAL, STRANGER = range(3)

# Mate n has slot n - 1, and rival n has n + 10. The rival whom the server marks as the goalie has
# the first of those, whatever their number, and so a rival 1 without the mark has one more.
RIVAL_GOALIE = TEAM_SIZE
UNMARKED_ONE = PLAYERS
SLOTS = 24  # whole vector registers

GLIMPSED_WITHIN = 36.0  # metres; farther players without a number are passed over


class Glimpse(Record):
    """A player whose number could not be read."""

    offset: complex
    who: int


class Sightings(Record):
    """The other players in one sight, as offsets from the face.

    Those whose numbers were read are in their slots, and every other slot holds zeros.
    """

    numbered: Annotated[Array[np.float32], SLOTS]
    x: Annotated[Array[np.float32], SLOTS]
    y: Annotated[Array[np.float32], SLOTS]
    vx: Annotated[Array[np.float32], SLOTS]  # less the observer's own
    vy: Annotated[Array[np.float32], SLOTS]
    body: Annotated[Array[np.float32], SLOTS]  # degrees from the face
    down: Annotated[Array[np.float32], SLOTS]  # 1 in a tackle
    glimpse_count: int
    glimpses: Annotated[Array[Glimpse], PLAYERS]  # nearest first, which says nothing of who is who


@inlined
def add_glimpse(seen: Sightings, who: int, offset: complex) -> None:
    at = seen.glimpse_count
    if at == PLAYERS or squared(offset) > GLIMPSED_WITHIN**2:
        return
    seen.glimpse_count += 1
    while at > 0 and _rank(seen.glimpses[at - 1].offset) > _rank(offset):
        before, after = seen.glimpses[at - 1], seen.glimpses[at]
        after.offset, after.who, at = before.offset, before.who, at - 1
    seen.glimpses[at].offset, seen.glimpses[at].who = offset, who


@inlined
def _rank(offset: complex) -> float:
    """By distance, and from left to right among those reported at the same one."""
    return squared(offset) + offset.imag * 1e-3


class Percept(Record):
    time: int
    mode: int
    mode_side: int  # OURS, THEIRS or 0
    stamina: float
    effort: float
    stamina_reserve: float
    velocity: complex  # from the face
    neck: float  # degrees from the body
    view_width: int = NORMAL
    frozen: bool  # by a tackle or a foul
    hit_ball: bool  # collided with it
    caught_ball: bool  # the referee has just announced our goalie's catch
    message: int  # what a mate said in the last cycle, or 0
    speaker: int  # their number
    goals_for: int  # these two need hold only when the mode has changed
    goals_against: int

    # The rest holds only in a cycle with a sight.
    saw: bool
    located: bool  # the flags were enough to give `pos` and `face`
    saw_ball: bool
    saw_ball_move: bool
    pos: complex
    face: complex  # a unit vector
    ball_offset: complex  # from the face
    ball_velocity: complex  # from the face, less the player's own
    others: Sightings
