"""What a feature, an action or a plain Python player can use. Each runs compiled or as it is.

A place is a complex number, x + yj, in metres; your team always attacks +x.
"""

from agent.command import Command, catch, dash, kick, move, tackle, turn, wait
from agent.crowd import lane_margin, nearest_mate, nearest_rival, offside_line
from agent.mind import hand_coded_command, is_hand_coded
from agent.modes import Mode
from agent.percept import OURS, THEIRS
from agent.pitch import HALF_LENGTH, HALF_WIDTH, PENALTY_AREA_X, PENALTY_AREA_Y
from agent.skills.kicking import drive, kick_out, kick_to, shoot
from agent.skills.passing import pass_closest, pass_farthest, pass_to
from agent.skills.running import (
    RIVAL_GOAL,
    face,
    go_back,
    go_to,
    intercept,
    look_around,
    look_for_ball,
    take_position,
)
from agent.user_code.players_in_mind import mates, rivals
from agent.vectors import direction, unit
from agent.world import World

__all__ = [
    "HALF_LENGTH",
    "HALF_WIDTH",
    "OURS",
    "PENALTY_AREA_X",
    "PENALTY_AREA_Y",
    "RIVAL_GOAL",
    "THEIRS",
    "Command",
    "Mode",
    "World",
    "catch",
    "dash",
    "direction",
    "drive",
    "face",
    "go_back",
    "go_to",
    "hand_coded_command",
    "intercept",
    "is_hand_coded",
    "kick",
    "kick_out",
    "kick_to",
    "lane_margin",
    "look_around",
    "look_for_ball",
    "mates",
    "move",
    "nearest_mate",
    "nearest_rival",
    "offside_line",
    "pass_closest",
    "pass_farthest",
    "pass_to",
    "rivals",
    "shoot",
    "tackle",
    "take_position",
    "turn",
    "unit",
    "wait",
]
