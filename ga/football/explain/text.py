"""An explanation in words."""

from collections.abc import Iterator

from evoleven.arena.words import condition_in_words
from evoleven.base.outputs import printable
from evoleven.ga.football.explain.explanation import CellEffect, Comparison, Explanation
from evoleven.ga.football.explain.games import Estimate
from evoleven.ga.football.explain.rules import Rule

FEW_RULES = 7  # with the ball, and as many without it


def explanation_as_text(explanation: Explanation, all_rules: bool = False) -> str:
    """What `evoleven explain` prints. Rare rules are summed up in a line unless `all_rules`."""
    return "\n".join(map(printable, _lines(explanation, None if all_rules else FEW_RULES)))


def _lines(it: Explanation, most_rules: int | None) -> Iterator[str]:
    yield f"{it.name} against {it.opponent}: {_score(it.goal_difference)}"
    if it.other:
        yield from _comparison(it, it.other, most_rules)
    else:
        yield from _rules(it.rules, most_rules)
        yield ""
        yield f"{it.unused_cells} of {it.cells} cells were never reached, and are left out."
    if it.effects:
        change = f"the action of {it.other.name}" if it.other else "each other action in turn"
        yield ""
        yield f"Which cells matter: goals a game gained by changing one to {change}"
        yield from map(_effect, it.effects)
        yield (
            f"  {it.effects[0].effect.games} games for each cell. The 95% intervals hold together, "
            "and * marks those that exclude 0."
        )


def _comparison(it: Explanation, other: Comparison, most_rules: int | None) -> Iterator[str]:
    yield f"{other.name} against {it.opponent}: {_score(other.goal_difference)}"
    yield f"{it.name} against {other.name}: {_score(other.head_to_head)}"
    yield ""
    for name, (ours, theirs) in other.settings.items():
        yield f"{name} is {ours} for {it.name}, and {theirs} for {other.name}."
    share = sum(rule.share for rule in other.rules)
    yield (
        f"The tables disagree on {percent_text(share)} of decisions, "
        f"and in {other.unused_differences} cells that neither team reached."
    )
    if other.rules:
        yield f"Each rule reads: {it.name} / {other.name}."
    yield from _rules(other.rules, most_rules)


def _rules(rules: list[Rule], most: int | None) -> Iterator[str]:
    for with_ball, title in enumerate(("Without the ball", "With the ball")):
        group = [rule for rule in rules if rule.with_ball == with_ball]
        if not group:
            continue
        total, shown = sum(rule.share for rule in group), group[:most]
        yield ""
        yield f"{title} ({percent_text(total)} of decisions)"
        actions = [" / ".join(filter(None, (rule.action, rule.other_action))) for rule in shown]
        width = max(map(len, actions))
        for rule, action in zip(shown, actions, strict=True):
            share = percent_text(100 * rule.share / total)
            yield f"{share:>8}  {action:<{width}}  {conditions_in_words(rule)}"
        if rest := group[len(shown) :]:
            share = percent_text(100 * sum(rule.share for rule in rest) / total)
            yield f"{share:>8}  {len(rest)} more, which --all shows"


def conditions_in_words(rule: Rule) -> str:
    parts = [f"I am a {rule.role}"] if rule.role else []
    parts += [
        condition_in_words(name, values, rule.with_ball)
        for name, values in rule.when.items()
        if name != "kickable"
    ]
    return "if " + ", and ".join(parts) if parts else "always"


def _effect(cell: CellEffect) -> str:
    clear = "*" if cell.effect.low > 0 or cell.effect.high < 0 else " "
    situation = " ".join(map("=".join, cell.situation.items()))
    role = f"{cell.role}: " if cell.role else ""
    action = " / ".join(filter(None, (cell.action, cell.changed_to)))
    return f"  {clear} {_interval(cell.effect):<25} {role}{situation}: {action}"


def _interval(estimate: Estimate) -> str:
    return f"{estimate.mean:+.2f} ({estimate.low:+.2f} to {estimate.high:+.2f})"


def _score(estimate: Estimate) -> str:
    return f"goal difference {_interval(estimate)} over {estimate.games} games"


def percent_text(share: float) -> str:
    return "<0.1%" if 0 < share < 0.05 else f"{share:.1f}%"
