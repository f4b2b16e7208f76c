"""Find out what a team does most, and which of its cells it could least afford to change."""

import evoleven

if __name__ == "__main__":
    result = evoleven.explain("scripted", opponent="swarm", cells=2, games=16, half_time=60)
    for rule in result.rules[:3]:
        print(f"{rule.share:.0f}% of decisions: {rule.action} when {rule.when}")
    for cell in result.effects:
        low, high = cell.effect.low, cell.effect.high
        print(f"Changing {cell.action} in cell {cell.cell}: {low:+.1f} to {high:+.1f} goals a game")
