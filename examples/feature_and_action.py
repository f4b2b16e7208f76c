"""A new feature and a new action. Evolve with them:

evoleven evolve --module examples/feature_and_action.py
"""

import evoleven
from evoleven import skills


@evoleven.feature
def pressed(world):
    """A rival is within three metres."""
    return abs(skills.nearest_rival(world, world.me.pos) - world.me.pos) < 3


@evoleven.action
def cross(world):
    """Put the ball in front of the far post, or else run there to meet a cross."""
    far_post = complex(46, -4 if world.ball.pos.imag > 0 else 4)
    if world.ball.kickable:
        return skills.kick_to(world, far_post, 1.2)
    onside = min(far_post.real, skills.offside_line(world) - 1)
    return skills.go_to(world, complex(onside, far_post.imag))
