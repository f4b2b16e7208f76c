"""Measures replays of a real log, and checks our own logs against their matches and librcsc.

    python benchmarks/game_logs.py FULL_RCSSSERVER_LOG.rcg [GAMES]

Needs chromium and librcsc's log tools on PATH.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

import evoleven
from evoleven.arena.job import MatchJob, fixtures
from evoleven.arena.play import play_job

TOOLS = ("rcgvalidator", "rcg2txt", "rcg2csv", "rcgresultprinter")

# The gaps between animation frames over five seconds of play, in milliseconds.
FRAME_GAPS = """() => new Promise((done) => {
  const times = [];
  const note = (now) => {
    times.push(now);
    if (now - times[0] < 5000) requestAnimationFrame(note);
    else done(times.slice(1).map((time, index) => time - times[index]));
  };
  requestAnimationFrame(note);
})"""


def measure(label: str, *command: object) -> float:
    """Runs a command that must succeed without complaint, and returns its CPU seconds."""
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        complaints = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status or "error" in complaints.lower():
        sys.exit(f"{label} failed: {complaints[:500]}")
    cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
    print(f"{label}: {cpu:.2f} s CPU, {wall:.2f} s wall")
    return cpu


def browser_cpu() -> float:
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def real_log(log: Path, page: Path) -> None:
    command = (sys.executable, "-P", "-m", "evoleven")
    theirs = measure("rcgvalidator", "rcgvalidator", log)
    measure("evoleven stats", *command, "stats", log)
    ours = measure("evoleven replay", *command, "replay", log, "--out", page)
    sizes = f"{log.stat().st_size / 1e6:.1f} MB became {page.stat().st_size / 1e6:.2f} MB"
    print(f"{sizes}, for {ours / theirs:.1f} times the CPU of rcgvalidator")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1366, "height": 768})
        tab.goto(page.as_uri())
        tab.locator("#clock:not(:empty)").wait_for()
        tab.select_option("#chosen", "9")
        tab.click("#play")
        tab.evaluate(FRAME_GAPS)  # the browser is still starting up
        before = browser_cpu()
        gaps = np.array(tab.evaluate(FRAME_GAPS))
        print(f"the browser's CPU a frame: {1000 * (browser_cpu() - before) / len(gaps):.1f} ms")
    print(f"{1000 / gaps.mean():.0f} frames a second; the longest gap was {gaps.max():.0f} ms")


def own_logs(games: int, folder: Path) -> None:
    teams = evoleven.load_team("scripted"), evoleven.load_team("swarm")
    play_job(MatchJob(*teams, fixtures(1, "warm up")))
    start = time.process_time()
    results = play_job(MatchJob(*teams, fixtures(games, "logs"), log_folder=folder))
    print(f"a logged match: {(time.process_time() - start) / games:.2f} s CPU")
    errors = []
    for result in results:
        stats = evoleven.stats(result.log)
        logged = (stats.left.side_stats, stats.right.side_stats)[:: result.fixture.left or -1]
        errors.append(np.abs(np.subtract(logged, (result.team, result.opponent))).max(0))
    worst = zip(results[0].team._fields, np.max(errors, 0), strict=True)
    print(f"worst difference over {games} logs:", *(f"{name} {e:.1g}" for name, e in worst))
    for tool in TOOLS:
        measure(f"{tool} on our log", tool, results[0].log)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        real_log(Path(sys.argv[1]), Path(scratch) / "game.html")
        own_logs(int(sys.argv[2]) if sys.argv[2:] else 6, Path(scratch))
