"""One rule on a pitch, as a small SVG. The team attacks to the right."""

from cmath import phase
from importlib.resources import files
from math import degrees

from jinja2 import Template

from evoleven.agent.rules import pitch
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.ga.football.explain.rules import Rule

_ZONE_X = {"own": -34, "middle": -6, "rival": 24}  # where a player in each is drawn
_GOAL = complex(HALF_LENGTH)
_LOOKS = ("look_for_ball", "look_around", "search")
_FOR_THE_BALL = ("intercept", "win_ball", "tackle", "block")

_TEMPLATE = Template((files(__package__) / "rule.svg.html").read_text(encoding="utf-8"))


def rule_picture(rule: Rule, situation: dict[str, str], middle_width: float) -> str:
    """The zones in which the rule applies are lit, and `situation` is one of its cells."""
    me = complex(_ZONE_X[situation["place"]], 6)
    mates, rivals, ball = _scene(me, situation, rule.with_ball)
    kick, target = _move(rule, me, ball)
    if rule.with_ball and "pass" in rule.action and target:
        mates.append(target + 4 * (target - me) / abs(target - me))
    if rule.action == "mark" and target:
        rivals.append(target + 5)
    edge = middle_width / 2
    zones = {"own": (-HALF_LENGTH, -edge), "middle": (-edge, edge), "rival": (edge, HALF_LENGTH)}
    return _TEMPLATE.render(
        pitch=pitch,
        unlit=[zones[zone] for zone in zones if zone not in rule.when.get("place", zones)],
        me=me,
        mates=mates,
        rivals=rivals,
        ball=ball,
        looks=rule.action in _LOOKS,
        arrow=target and {"turn": degrees(phase(target - me)), "length": abs(target - me)},
        kick=kick,
    )


def _scene(
    me: complex, situation: dict[str, str], with_ball: bool
) -> tuple[list[complex], list[complex], complex | None]:
    """Mates, rivals and the ball."""
    if with_ball:
        return [], [me + 5 + 6j] * (situation["advantage"] == "no"), me + 3.5
    closest = situation["closest"]
    if closest == "unknown":
        return [], [], None
    ball = complex(_ZONE_X[situation.get("ball", situation["place"])] + 12, -10)
    return [ball - 4] * (closest == "mate"), [ball + 4] * (closest == "rival"), ball


def _move(rule: Rule, me: complex, ball: complex | None) -> tuple[bool, complex | None]:
    """Whether the ball goes without the player, and where to. Users' actions have no arrow."""
    if rule.with_ball:
        far = complex(min(me.real + 45, 44), -22)
        kicks = {"shoot": _GOAL, "best_shot": _GOAL, "kick_out": far + 6, "pass_farthest": far}
        kicks |= dict.fromkeys(("pass_closest", "best_pass"), me + 10 - 13j)
        if rule.action in kicks:
            return True, kicks[rule.action]
        return False, me + 18 if rule.action in ("drive", "best_dribble") else None
    if rule.action in _FOR_THE_BALL and ball is not None:
        return False, me + 0.85 * (ball - me)
    runs = {"go_back": -12 + 12j, "hold_shape": -12 + 12j, "find_space": 15 + 14j, "mark": -6 + 16j}
    return False, me + runs[rule.action] if rule.action in runs else None
