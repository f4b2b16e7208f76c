"""What a feature, an action or a plain Python player can use. Each runs compiled or as it is.

A place is a complex number, x + yj, in metres; your team always attacks +x.
"""

from evoleven.agent.beliefs.crowd import lane_margin, nearest_mate, nearest_rival, offside_line
from evoleven.agent.beliefs.world import World
from evoleven.agent.extend.players_in_mind import mates, rivals
from evoleven.agent.mind.think import hand_coded_command, is_hand_coded
from evoleven.agent.rules.command import Command, catch, dash, kick, move, tackle, turn, wait
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH, PENALTY_AREA_X, PENALTY_AREA_Y
from evoleven.agent.rules.vectors import direction, unit
from evoleven.agent.sense.percept import OURS, THEIRS
from evoleven.agent.skills.kicking import drive, kick_out, kick_to, shoot
from evoleven.agent.skills.passing import pass_closest, pass_farthest, pass_to
from evoleven.agent.skills.running import (
    RIVAL_GOAL,
    face,
    go_back,
    go_to,
    intercept,
    look_around,
    look_for_ball,
    take_position,
)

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
