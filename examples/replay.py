"""Play a game, print a few of its statistics, and make a page to watch it in."""

import evoleven

[game] = evoleven.match("scripted", "swarm", half_time=60, log="logs").results

stats = evoleven.stats(game.log)
for team in (stats.left, stats.right):
    print(f"{team.name}: {team.goals} goals, {team.shots} shots, {team.passes} passes")
print("Open", evoleven.replay(game.log, "game.html"), "in a browser.")
