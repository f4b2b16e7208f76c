"""Playing whole episodes on the embedded engine, and what came of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoleven.arena.job import EpisodeResult
from evoleven.arena.scenario import Scenario
from evoleven.arena.scenarios.batch import Batch
from evoleven.arena.scenarios.compiled import CompiledScenario, Controls
from evoleven.arena.scenarios.policy import Policy
from evoleven.base.seeds import derive_seed


@dataclass(frozen=True)
class Episodes:
    """What `play_scenario` returns, with an entry for each episode. Rewards are the learners'."""

    reward: NDArray[np.float64]
    cycles: NDArray[np.int64]
    ending: NDArray[np.str_]

    @classmethod
    def of(cls, played: Sequence[EpisodeResult]) -> "Episodes":
        return cls(*map(np.array, zip(*played, strict=True)))

    def as_json(self) -> dict[str, Any]:
        return {
            "episodes": len(self.reward),
            "mean_reward": float(self.reward.mean()),
            "mean_cycles": float(self.cycles.mean()),
            "endings": dict(Counter(self.ending.tolist()).most_common()),
        }

    def __str__(self) -> str:
        count, reward, cycles, endings = self.as_json().values()
        shares = ", ".join(f"{name} {times / count:.0%}" for name, times in endings.items())
        return f"{count} episodes: mean reward {reward:.3g}, {cycles:.1f} cycles; {shares}"


def play_embedded(
    scenario: Scenario,
    policy: Policy | None,
    controls: Controls,
    count: int,
    seed: int,
    replay: Path | None,
) -> Episodes:
    compiled = CompiledScenario(scenario, controls if policy else None)
    batch, played = Batch(compiled, 1), []
    episode = batch.episodes[0]
    for number in range(count):
        batch.start([derive_seed("episode", seed, number)])
        while policy and not episode["ending"]:
            for row, choices in enumerate(batch.choices):
                seen = batch.observations[0, row].copy(), batch.masks[0, row, :choices].copy()
                batch.actions[0, row] = compiled.checked(policy(*seen), (), choices)
            batch.step()
        played.append(batch.outcome())
        if replay and number == 0:
            batch.save_replay(replay)
    return Episodes.of(played)
