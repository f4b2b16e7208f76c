"""Every command and public function, on a small input and on one ten times larger.

python -m benchmarks.timings                     all rows, as two Markdown tables
python -m benchmarks.timings tournament replay   the rows whose names start so
python -m benchmarks.timings --folder DIR        keep inputs and figures there, and go on from them

Rows that are named are always measured again, and so is a row that had to compile.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timings.measure import Cost
from benchmarks.timings.rows import ROWS, Row

ROOT = Path(__file__).parents[2]
HEADINGS = {
    "Command": ["Small input", "Small, s", "Large, s", "Growth", "Peak MB"],
    "Function": ["Small input", "First call, s", "Small, ms", "Large, ms", "Growth", "Peak MB"],
}


def _measure(kind: str, row: Row, figures: Path) -> None:
    folder = figures.parent
    command = [sys.executable, "-m", "benchmarks.timings.measure", kind, row.name, str(figures)]
    for _ in range(2):
        shutil.rmtree(folder / "out", ignore_errors=True)
        (folder / "out").mkdir()
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{row.name}: {done.stderr}")
        if "Compiling" not in done.stderr:
            return


def _cells(row: Row, costs: list[Cost]) -> list[str]:
    *first, small, large = costs
    times = [f"{each.seconds:.2f}" for each in first or costs]
    times += [_milliseconds(each.seconds) for each in (small, large) if first]
    name, comma, remark = row.name.partition(",")
    return [
        ", ".join(f"`{each}`" for each in name.split("/")) + comma + remark,
        f"{row.size:,} {row.unit}",
        *times,
        f"{large.seconds / small.seconds:.1f}",
        f"{small.megabytes:.0f}, {large.megabytes:.0f}",
    ]


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{int(seconds < 0.01)}f}"


def _print_table(kind: str, names: tuple[str, ...], folder: Path) -> None:
    print(f"\n| {' | '.join([kind, *HEADINGS[kind]])} |\n{'|---' * (1 + len(HEADINGS[kind]))}|")
    for row in (each for each in ROWS[kind] if each.name.startswith(names or "")):
        figures = folder / f"{kind} {row.name.replace('/', ' ')}.json"
        if names or not figures.exists():
            _measure(kind, row, figures)
        costs = [Cost(*each) for each in json.loads(figures.read_text())]
        print(f"| {' | '.join(_cells(row, costs))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*")
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--only", choices=list(ROWS), help="one of the two tables")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (given.folder or Path(temporary)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        for kind in [given.only] if given.only else ROWS:
            _print_table(kind, tuple(given.names), folder)


if __name__ == "__main__":
    main()
