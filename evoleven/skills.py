"""What a feature, an action or a plain Python player can use. Each runs compiled or as it is.

A place is a complex number, x + yj, in metres; your team always attacks +x.
"""

from evoleven.agent.beliefs.world import CLEARANCE, DRIBBLE, HOLD, PASS, SHOT, World
from evoleven.agent.extend.network import network, network_size
from evoleven.agent.extend.questions import (
    Track,
    first_mate,
    first_rival,
    heed,
    lane_margin,
    mate,
    mates,
    nearest_mate,
    nearest_rival,
    offside_line,
    play_option,
    rival,
    rivals,
    say,
    weigh_options,
)
from evoleven.agent.mind.actions import hand_coded_command, is_hand_coded
from evoleven.agent.rules.command import Command, catch, dash, kick, move, tackle, turn, wait
from evoleven.agent.rules.modes import Mode
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH, PENALTY_AREA_X, PENALTY_AREA_Y
from evoleven.agent.rules.vectors import direction, unit
from evoleven.agent.sense.percept import OURS, THEIRS
from evoleven.agent.skills.defence import block, go_in
from evoleven.agent.skills.dribble import win_ball
from evoleven.agent.skills.marking import mark
from evoleven.agent.skills.off_ball import go_back, intercept
from evoleven.agent.skills.on_ball import (
    best_play,
    drive,
    kick_out,
    pass_closest,
    pass_farthest,
    pass_to,
    shoot,
)
from evoleven.agent.skills.running import (
    RIVAL_GOAL,
    face,
    go_to,
    look_around,
    look_for_ball,
    search,
)
from evoleven.agent.skills.shape import hold_shape, take_position
from evoleven.agent.skills.support import find_space
from evoleven.agent.skills.touch import kick_to

__all__ = [
    "CLEARANCE",
    "DRIBBLE",
    "HALF_LENGTH",
    "HALF_WIDTH",
    "HOLD",
    "OURS",
    "PASS",
    "PENALTY_AREA_X",
    "PENALTY_AREA_Y",
    "RIVAL_GOAL",
    "SHOT",
    "THEIRS",
    "Command",
    "Mode",
    "Track",
    "World",
    "best_play",
    "block",
    "catch",
    "dash",
    "direction",
    "drive",
    "face",
    "find_space",
    "first_mate",
    "first_rival",
    "go_back",
    "go_in",
    "go_to",
    "hand_coded_command",
    "heed",
    "hold_shape",
    "intercept",
    "is_hand_coded",
    "kick",
    "kick_out",
    "kick_to",
    "lane_margin",
    "look_around",
    "look_for_ball",
    "mark",
    "mate",
    "mates",
    "move",
    "nearest_mate",
    "nearest_rival",
    "network",
    "network_size",
    "offside_line",
    "pass_closest",
    "pass_farthest",
    "pass_to",
    "play_option",
    "rival",
    "rivals",
    "say",
    "search",
    "shoot",
    "tackle",
    "take_position",
    "turn",
    "unit",
    "wait",
    "weigh_options",
    "win_ball",
]
