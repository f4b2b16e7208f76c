"""What a player senses in one cycle: the only way into the mind, from either body.

Vectors are complex numbers, x + yj. Places are in the team's frame, in which it attacks +x; the
right team's is the pitch turned by 180 degrees. "From the face" means that +x is where the head
points and +y is to its right.
"""

from typing import Annotated

import numpy as np

from evoleven.base.records import Array, Record

# A view width is also the number of cycles between sights, and the cone is 60 degrees times it.
NARROW = 1
NORMAL = 2
WIDE = 3
DEGREES_PER_VIEW_WIDTH = 60.0

# Whose restart or offence a mode names.
OURS = 1
THEIRS = -1

# Who is in a slot. A stranger is felt close by, outside the cone, and shows no shirt.
EMPTY = 0
MATE = 1
RIVAL = 2
STRANGER = 3

# 22 players, padded to whole vector registers.
SLOTS = 24


class Sightings(Record):
    """The other players in one sight, as offsets from the face.

    A player whose number was read is in their own slot: mate n in n - 1, rival n in n + 10.
    The others take any free slots, which says nothing of who they are.
    """

    x: Annotated[Array[np.float32], SLOTS]
    y: Annotated[Array[np.float32], SLOTS]
    who: Annotated[Array[np.int32], SLOTS]
    numbered: Annotated[Array[np.int32], SLOTS]
    # Of those with a number: their velocity less the observer's, their body, and a tackle
    vx: Annotated[Array[np.float32], SLOTS]
    vy: Annotated[Array[np.float32], SLOTS]
    facing_x: Annotated[Array[np.float32], SLOTS]
    facing_y: Annotated[Array[np.float32], SLOTS]
    down: Annotated[Array[np.int32], SLOTS]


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
