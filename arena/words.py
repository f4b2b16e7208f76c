"""A table's features and actions in plain words, as the player would say them."""

from collections.abc import Sequence

_ENDS = {"own": "our end", "rival": "their end", "middle": "the middle"}
_DUTIES = {
    "attack": "support the attack",
    "defend": "defend",
    "race": "race for the ball",
    "stop": "stop the dribbler",
    "tackle": "tackle",
}
_FEATURES = {
    "advantage": ("{}", {"yes": "we outnumber them nearby", "no": "we have no advantage nearby"}),
    "kickable": ("{}", {"yes": "I have the ball", "no": "I do not have the ball"}),
    "place": ("I am in {}", _ENDS),
    "closest": ("the one going for the ball is {}", {"mate": "a mate", "rival": "a rival"}),
    "ball": ("the ball is in {}", _ENDS),
    "duty": ("my duty is to {}", _DUTIES),
}
_FEATURES_WITH_BALL = _FEATURES | {
    "advantage": ("{}", {"yes": "I have room", "no": "I have no room"})
}
_ACTIONS = {
    "go_back": "go back to my place",
    "look_for_ball": "look for the ball",
    "intercept": "run for the ball",
    "pass_closest": "pass to the closest open mate",
    "pass_farthest": "pass to the farthest open mate",
    "kick_out": "clear the ball upfield",
    "drive": "dribble towards their goal",
    "best_play": "choose the best kick of any kind",
    "best_shot": "take the best shot",
    "best_pass": "make the best pass",
    "best_dribble": "make the best dribble",
    "win_ball": "win the ball",
    "block": "block the dribbler's way",
    "mark": "mark a rival",
    "find_space": "run into free space",
    "hold_shape": "keep the team's shape",
    "search": "search for the ball",
}


def condition_in_words(feature: str, values: Sequence[str], with_ball: bool) -> str:
    """That the feature has one of these values."""
    frame, words = (_FEATURES_WITH_BALL if with_ball else _FEATURES).get(feature, (None, {}))
    choice = " or ".join(words.get(value, value) for value in values)
    return frame.format(choice) if frame else f"{feature.replace('_', ' ')} is {choice}"


def action_in_words(action: str) -> str:
    words = _ACTIONS.get(action, action.replace("_", " "))
    return words[:1].upper() + words[1:]
