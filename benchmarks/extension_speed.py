"""Evolution with a user's feature and action, against the same run without them.

python -m benchmarks.extension_speed [GENERATIONS]
"""

import os
import sys
import tempfile
from pathlib import Path

import evoleven

EXAMPLE = Path(__file__).parent.parent / "examples" / "feature_and_action.py"
REPEATS = 3


def cpu_seconds() -> float:
    return sum(os.times()[:4])  # with the workers' own


def matches_and_seconds(folder: Path, **settings) -> tuple[int, float]:
    started = cpu_seconds()
    run = evoleven.evolve(folder, workers=1, report=False, test_games=2, **settings)
    return run.result["matches"], cpu_seconds() - started


def main(generations: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "agent.py").write_text(EXAMPLE.read_text())
        kinds = {"built-in": [], "extended": [folder / "agent.py"]}
        runs = {kind: [] for kind in kinds}
        _, first = matches_and_seconds(folder / "a", generations=1, half_time=1)
        _, second = matches_and_seconds(
            folder / "b", generations=1, half_time=1, modules=kinds["extended"]
        )
        print(f"set-up: {first:.1f} CPU s, then {second:.1f} with a new module to compile")
        for seed in range(1, REPEATS + 1):
            for kind, modules in kinds.items():
                settings = {"seed": seed, "generations": generations, "modules": modules}
                runs[kind].append(matches_and_seconds(folder / f"{kind}{seed}", **settings))
    rates = {}
    for kind, results in runs.items():
        matches, seconds = map(sum, zip(*results, strict=True))
        rates[kind] = matches / seconds
        print(f"{kind}: {matches} matches, {rates[kind]:.1f} a CPU second")
    print(f"extended runs at {rates['extended'] / rates['built-in']:.0%} of the built-in speed")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
