"""A team in plain Python, with no table. Start a server, then:

python examples/plain_player.py [HOST [PORT]]
"""

import sys

import evoleven
from evoleven import skills


def player(world):
    """Called each cycle of open play, for each field player. Places are complex: x + yj."""
    ball = world.ball
    if not ball.known:
        return skills.look_for_ball(world)
    if ball.kickable:
        if abs(skills.RIVAL_GOAL - ball.pos) < 18:
            return skills.shoot(world)
        ahead = [mate for mate in skills.mates(world) if 8 < (mate - ball.pos).real < 25]
        if world.rival_gap < 3 and ahead:
            return skills.pass_to(world, min(ahead, key=lambda mate: abs(mate - ball.pos)))
        return skills.drive(world)
    if ball.distance <= world.mate_gap:
        return skills.intercept(world)
    return skills.go_back(world)


if __name__ == "__main__":
    host = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1"
    port = int(sys.argv[2]) if len(sys.argv) > 2 else 6000
    report = evoleven.connect(player, host, port, name="Plain")
    print(f"{report.goals_for}-{report.goals_against} after {report.time} cycles")
