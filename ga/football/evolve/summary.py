"""Results in words and plain tables, for the terminal and for reports."""

import shlex
from typing import Any

from evoleven.arena.scenarios.builtin import BUILTIN_SCENARIOS
from evoleven.base.outputs import table_as_text
from evoleven.ga.runs import Run

WIN_RATE_TOLERANCE = 8  # points


def _rewards_table(result: dict[str, Any]) -> list[list[str]]:
    rows = [["Opponent", "Episodes", "Reward (95%)", "Endings"]]
    for it in result["records"]:
        reward = f"{it['mean_reward']:.3g}"
        if interval := it["reward_interval"]:
            reward += " ({:.3g} to {:.3g})".format(*interval)
        endings = ", ".join(f"{name} {times}" for name, times in it["endings"].items())
        rows.append([it["opponent"], str(it["episodes"]), reward, endings])
    return rows


def records_table(result: dict[str, Any]) -> list[list[str]]:
    if "mean_reward" in result["records"][0]:
        return _rewards_table(result)
    rows = [["Opponent", "Won-drawn-lost", "Goals", "Wins (95%)", "Goal difference a game (95%)"]]
    for it in result["records"]:
        wins = "{:.0%} ({:.0%} to {:.0%})".format(it["win_rate"], *it["win_rate_interval"])
        difference = f"{it['goal_difference']:+.2f}"
        if interval := it["goal_difference_interval"]:
            difference += " ({:+.2f} to {:+.2f})".format(*interval)
        record = "{wins}-{draws}-{losses}".format(**it)
        goals = f"{it['goals_for']}-{it['goals_against']}"
        rows.append([it["opponent"], record, goals, wins, difference])
    return rows


def verdicts(run: Run) -> list[str]:
    """How a finished run went, with whatever it fell short of."""
    result, settings = run.result or {}, run.settings
    lines = [f"Evolved for {result['generations']} generations and {result['matches']} matches."]
    if result["failed"]:
        lines.append(f"{result['failed']} matches failed and were left out; see matches.csv.")
    target = settings["win_rate"]
    if target and abs(100 * result["win_rate"] - target) > WIN_RATE_TOLERANCE:
        lines.append(f"It missed the {target:g}% of wins asked for.")
        if 100 * result["win_rate"] < target and settings.get("expert") is False:
            lines.append("With --expert and the same --opponent, a table can win more often.")
    if settings["league"] and not result["league_won"]:
        pool = f"{len(result['records'])} of {settings['league']} opponents"
        lines.append(f"The league is not won yet, with {pool}. Resume it with more generations.")
    return [*lines, "The champion's record on fresh seeds:"]


def run_as_text(run: Run) -> str:
    modules = [word for module in run.settings["modules"] for word in ("--module", module)]
    team = shlex.join([str(run.path / "best.json"), *modules])
    lines = [*verdicts(run), "", table_as_text(records_table(run.result or {})), ""]
    if (run.path / "report.html").exists():
        lines.append(f"Report and replay: {run.path / 'report.html'}")
    play = f"match {team} scripted"
    if scenario := run.settings.get("scenario"):
        name = scenario.get("name")
        play = f"scenario {name if name in BUILTIN_SCENARIOS else 'FILE'} --team {team}"
    lines.append(f"Play it on rcssserver: evoleven {play} --server rcssserver")
    return "\n".join(lines)
