"""Give a team another formation, push its defence up the pitch, and draw the result."""

from dataclasses import replace

import evoleven

formation = evoleven.load_formation("4-3-3")  # or the path of a file, ours or HELIOS base's

# Places are complex numbers: x + yj in metres, with the own goal at -x. Players 2 to 5 defend.
lineups = tuple(
    tuple(place + 6 if 2 <= number <= 5 else place for number, place in enumerate(lineup, 1))
    for lineup in formation.lineups
)
high_line = replace(formation, name="high line", lineups=lineups)

team = replace(evoleven.load_team("scripted"), name="HighLine", formation=high_line)
evoleven.save_team(team, "high_line.json")
print("Wrote high_line.json and", evoleven.draw_formation(high_line, "high_line.png"))
