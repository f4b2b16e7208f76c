"""Does an evolved table earn its results? All teams have its skills, tactics and formation."""

import argparse
import random
from collections import Counter
from dataclasses import replace

import numpy as np
from common import verdict

import evoleven
from evoleven.agent.beliefs.world import CLEARANCE, DRIBBLE, HOLD, PASS, SHOT
from evoleven.agent.mind.table import ACTION_NAMES, FEATURES, Action, situations
from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.arena.embedded.match import EmbeddedMatch
from evoleven.arena.embedded.snapshot import Snapshot
from evoleven.arena.job import Rules, fixtures
from evoleven.arena.series import WinRecord
from evoleven.base.records import new_array

SITUATIONS = situations(FEATURES)
KINDS = {
    Action.SHOOT: SHOT,
    Action.PASS_CLOSEST: PASS,
    Action.PASS_FARTHEST: PASS,
    Action.KICK_OUT: CLEARANCE,
    Action.DRIVE: DRIBBLE,
}
SEED = 400


def by_hand(situation):
    """The best of the tables that we tried against each other, before any was evolved."""
    if situation["kickable"] == "yes":
        room_near_goal = situation["place"] == "rival" and situation["advantage"] == "yes"
        return Action.SHOOT if room_near_goal else Action.PASS_FARTHEST
    return {"me": Action.INTERCEPT, "unknown": Action.LOOK_FOR_BALL}.get(
        situation["closest"], Action.GO_BACK
    )


def with_table(team, actions):
    return replace(team, name="other", tables=[actions])


def record(team, opponents, games):
    each = games // len(opponents)
    series = [
        evoleven.match(team, opponent, games=each, seed=SEED + at, workers=1)
        for at, opponent in enumerate(opponents)
    ]
    return WinRecord.of([game for it in series for game in it.results])


def kicks(team, games):
    """Those of the field players in open play, by what the cell named and what was played."""
    counts = Counter()
    for fixture in fixtures(games, "kicks"):
        match = EmbeddedMatch(
            team, evoleven.load_team("expert"), fixture._replace(left=True), Rules()
        )
        worlds, snapshot = match.state["worlds"][0, :TEAM_SIZE], new_array(Snapshot, 1)
        while match.play_on(snapshot):
            for world in worlds[(worlds["orders"]["verb"] == Verb.KICK) & (worlds["action"] >= 0)]:
                played = world.plan.played
                counts["all"] += 1
                counts["as named"] += played in (KINDS.get(world.action), DRIBBLE, HOLD)
                counts["passes"] += played == PASS and world.options[PASS].touches == 1
    return counts


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("run")
    options.add_argument("--games", type=int, default=400)
    arguments = options.parse_args()
    team, chance, holds = evoleven.load_team(arguments.run), random.Random(SEED), []

    def report(name, opponents, is_enough):
        it = record(team, opponents, arguments.games)
        low, high = it.goal_difference_interval
        print(
            f"{name}: {it.wins}-{it.draws}-{it.losses}, "
            f"{it.goal_difference:+.2f} ({low:+.2f} to {high:+.2f})",
            flush=True,
        )
        holds.append(is_enough(low, high))

    report("hand-written", [with_table(team, map(by_hand, SITUATIONS))], lambda _, high: high >= 0)
    tables = [chance.choices(range(len(Action)), k=team.cells) for _ in range(20)]
    report("20 random tables", [with_table(team, it) for it in tables], lambda low, _: low >= 5)
    on_ball = np.array([each["kickable"] == "yes" for each in SITUATIONS])
    for action, name in enumerate(ACTION_NAMES):
        alike = with_table(team, np.where(on_ball, action, team.tables[0]))
        report(f"always {name} on the ball", [alike], lambda low, _: low > 0)
    counts = kicks(team, games := 10)
    share, passes = counts["as named"] / counts["all"], counts["passes"] / games
    print(f"{share:.1%} of kicks are as named or keep the ball; {passes:.0f} meant passes a game")
    verdict(all(holds) and share >= 0.95 and passes >= 50)


if __name__ == "__main__":
    main()
