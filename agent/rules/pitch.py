"""The pitch, in metres. The origin is the centre spot, +x points right and +y down."""

HALF_LENGTH = 52.5
HALF_WIDTH = 34.0
PITCH_MARGIN = 5.0
CENTRE_CIRCLE = 9.15
PENALTY_AREA_X = HALF_LENGTH - 16.5
PENALTY_AREA_Y = 20.16
GOAL_AREA_X = HALF_LENGTH - 5.5
GOAL_AREA_Y = 9.16
POST_RADIUS = 0.06

TEAM_SIZE = 11
PLAYERS = 2 * TEAM_SIZE
ROLES = ("defender", "midfielder", "forward")
DEFENDER, MIDFIELDER, FORWARD = range(len(ROLES))
MAX_SAMPLES = 512  # of the ball's place, in a formation

# A side is the sign of the x direction that it attacks.
LEFT = 1
RIGHT = -1
NOBODY = 0
