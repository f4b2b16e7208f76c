import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
IMPORT_EACH = """
import runpy, sys
sys.path.append("benchmarks/evolution")
for script in sys.argv[1:]:
    runpy.run_path(script)
    print(script)
"""


def test_every_benchmark_still_imports():
    # idle_team.py plays as soon as it is loaded, and imports nothing of ours.
    scripts = [str(it) for it in ROOT.glob("benchmarks/**/*.py") if it.name != "idle_team.py"]
    command = [sys.executable, "-c", IMPORT_EACH, *scripts]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert scripts and result.stdout.splitlines() == scripts, result.stderr
