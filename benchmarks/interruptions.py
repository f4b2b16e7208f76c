"""Commands are disturbed at random moments: SIGKILL to a worker, or SIGTERM or SIGINT to the group.

None may hang, print a traceback or leave a process. One that loses a worker must go on by itself,
and one that was stopped is run again with --resume. Either way it must end with the files and the
output of an undisturbed run. Run as `python -m benchmarks.interruptions`.

Each command is forked from this process, which spares it the time of its imports.
"""

import argparse
import multiprocessing
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from importlib import import_module
from itertools import cycle, islice, product
from pathlib import Path

import psutil

from evoleven import cli

TINY = "population = 4\nhalf_time = 10\ntest_games = 4\nexpert = false\nopponents = ['swarm']\n"
CONFIGS = {
    "evolve.toml": TINY + "generations = 12\noffspring = 24\n",
    "study.toml": TINY + "generations = 8\nruns = 2\nrescored = 0\n[grid]\noffspring = [2, 16]\n",
}
COMMANDS = {
    "evolve": "evolve --config ../evolve.toml --no-report --out run",
    "study": "study --config ../study.toml --out run",
    "tournament": "tournament random swarm scripted --games 50 --half-time 30",
    "deadend": "deadend train --generations 60 --out run",
}
SIGNALS = signal.SIGKILL, signal.SIGTERM, signal.SIGINT
HANG_SECONDS = 120


def _command(words, folder):
    os.setsid()
    os.chdir(folder)
    os.environ["TMPDIR"] = tempfile.tempdir = str(folder.parent)
    for number, name in enumerate(("out", "err"), 1):
        os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
    sys.argv = ["evoleven", *words, "--workers", "2", "--json"]
    cli.main()


def start(words, folder):
    folder.mkdir(exist_ok=True)
    sys.stdout.flush()
    process = multiprocessing.get_context("fork").Process(target=_command, args=(words, folder))
    process.start()
    return process


def session(process):
    members = []
    for each in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(each.pid) == process.pid and each.status() != psutil.STATUS_ZOMBIE:
                members.append(each)
    return members


def faults_at_end(process, folder, statuses):
    process.join(HANG_SECONDS)
    faults = {
        "hung": process.is_alive(),
        "left a process": psutil.wait_procs(session(process), 0.5)[1],
        "printed a traceback": "Traceback" in (folder / "err").read_text(),
        f"ended with {process.exitcode}": process.exitcode not in statuses,
    }
    for each in session(process):
        each.kill()
    return [f"{fault}: {(folder / 'err').read_text()[-1500:]}" for fault in faults if faults[fault]]


def files(folder):
    every = [folder / "out", *folder.glob("run/**/*")]
    return {file.relative_to(folder): file.read_bytes() for file in every if file.is_file()}


def disturb(process, how, chance):
    """Whether the signal found its mark."""
    if how != signal.SIGKILL:
        if alive := process.is_alive():
            os.killpg(process.pid, how)
        return alive
    while process.is_alive():
        with suppress(psutil.Error):
            if workers := psutil.Process(process.pid).children():
                chance.choice(workers).kill()
                return True
        time.sleep(0.01)
    return False


def trial(name, how, seconds, expected, folder, chance):
    """What went wrong, or None if the command had ended before the signal."""
    words = COMMANDS[name].split()
    process = start(words, folder)
    time.sleep(chance.uniform(0.05, seconds))
    hit = disturb(process, how, chance)
    faults = faults_at_end(process, folder, [0] if how == signal.SIGKILL else [0, 130])
    if process.exitcode:
        faults += faults_at_end(
            start(words + ["--resume"] * (folder / "run").exists(), folder), folder, [0]
        )
    found = files(folder)
    faults += [f"{it} differs" for it in found | expected if found.get(it) != expected.get(it)]
    return faults if hit else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    for module in "api.evolution", "api.research", "ga.football.study.summary", "deadend.api":
        import_module(f"evoleven.{module}")
    import_module("scipy.stats")
    chance, passed, failed = random.Random(given.seed), Counter(), 0
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in CONFIGS.items():
            Path(scratch, name).write_text(text)
        clean = {}
        for name, attempt in product(COMMANDS, ("compiling", "timed")):
            folder, began = Path(scratch, f"{name}-{attempt}"), time.monotonic()
            process = start(COMMANDS[name].split(), folder)
            process.join()
            assert process.exitcode == 0, (folder / "err").read_text()
            clean[name] = time.monotonic() - began, files(folder)
        for name, how in islice(cycle(product(COMMANDS, SIGNALS)), given.trials):
            faults = None
            while faults is None:
                with tempfile.TemporaryDirectory(dir=scratch) as folder:
                    faults = trial(name, how, *clean[name], Path(folder), chance)
            passed[name, how.name] += not faults
            failed += bool(faults)
            for fault in faults:
                print(name, how.name, fault, flush=True)
    for (name, how), count in passed.items():
        print(f"{name:<11}{how:<8}{count} passed ({clean[name][0]:.1f} s undisturbed)")
    print(f"{failed} of {given.trials} trials failed")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
