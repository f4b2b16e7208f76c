"""The figures of docs/guides/using-your-own-algorithm.md. Name the parts to run: see --help."""

import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import psutil
import typer
from numba.core import event

import evoleven
from evoleven import Evaluator, Genome, skills
from evoleven.base.intervals import mean_band

app = typer.Typer(help=__doc__)
LAYERS = (2, 1)
SHARED = ("ball_distance", "in_rival_half", "in_rival_area", "possession", "passes", "shots")


@evoleven.action
def decide(world):
    stays = skills.network(world.params, LAYERS, (world.ball.distance, world.mate_gap))[0] > 0
    return skills.go_back(world) if stays else skills.intercept(world)


def network_team(*params):
    return evoleven.load_team("swarm").using(intercept=decide).replace(params=params)


def band(values):
    return "{:.2f} ({:.2f} to {:.2f})".format(*mean_band(values))


def cpu(function, *arguments, **options):
    start = time.process_time()
    function(*arguments, **options)
    return time.process_time() - start


def family():
    return [psutil.Process(), *psutil.Process().children()]


def family_cpu():
    return np.array([sum(each.cpu_times()[:2]) for each in family()])


@app.command()
def teams(count: int = 1000, step: int = 100):
    """Different teams against one team in `match`, in turns so that both meet the same load.

    The teams differ very little, so that their games are as dear. Decoding them is counted.
    """
    generator, evaluator = np.random.default_rng(1), Evaluator(1)
    for name, genes in (
        ("scripted", "table formation params"),
        ("expert", "table tactics formation params"),
    ):
        genome = Genome(evoleven.load_team(name).replace(params=np.zeros(1000)), genes)
        evaluator.play(genome.team, "scripted")
        one = many = 0.0
        for seed in range(count // step):
            noise = generator.normal(0, 1e-4, (step, len(genome)))
            vectors = (genome.encode() + noise).clip(genome.low, genome.high)
            options = {"games": step, "seed": seed, "workers": 1}
            one += cpu(evoleven.match, name, "scripted", **options)
            many += cpu(evaluator.play, map(genome.decode, vectors), "scripted", shared_seeds=False)
        print(f"{name}: {count / one:.1f} games a CPU s, {count} teams {one / many:.1%} of that")


@app.command()
def scaling(count: int = 200):
    """On a busy machine, the second figure says what two idle cores would give."""
    genome, generator = Genome("scripted", "formation"), np.random.default_rng(1)
    vectors = generator.normal(genome.encode(), 1, (count, len(genome))).clip(
        genome.low, genome.high
    )
    many, wall, used = list(map(genome.decode, vectors)), {}, {}
    for workers in 1, 2:
        with Evaluator(workers) as evaluator:
            evaluator.play(many[:8], "scripted")
            before, start = family_cpu(), time.perf_counter()
            evaluator.play(many, "scripted", seed=1)
            wall[workers] = time.perf_counter() - start
            used[workers] = family_cpu() - before
    by_cpu = 2 * used[1].sum() / used[2].sum()
    print(f"{wall[1] / wall[2]:.2f} times by the clock, {by_cpu:.2f} by CPU")
    print("CPU s of the parent and of each worker:", used[2].round(2))


@app.command()
def calls():
    """A call of one two-second game, which itself takes about 0.1 ms."""
    for method in "fork", "spawn":
        multiprocessing.set_start_method(method, force=True)
        for team in evoleven.load_team("scripted"), network_team(1, -1, 0):
            with Evaluator(2) as evaluator:
                play = partial(evaluator.play, team, "scripted", half_time=1)
                play()
                before, times = family_cpu().sum(), timeit.repeat(play, number=1, repeat=50)
                used = (family_cpu().sum() - before) / len(times)
            figures = 1000 * np.array([used, min(times), median(times)])
            print(method, team.name, "ms of CPU, and at least and typically:", *figures.round(1))


@app.command()
def memory(games: int = 100_000):
    genome, generator = Genome(network_team(1, -1, 0), "formation params"), np.random.default_rng(1)
    with Evaluator(2) as evaluator:
        for played in range(1000, games + 1, 1000):
            vectors = generator.uniform(genome.low, genome.high, (100, len(genome)))
            evaluator.play(map(genome.decode, vectors), "scripted", 10, half_time=1)
            if played % (games // 5) == 0:
                print(played, "games, MB:", [it.memory_info().rss >> 20 for it in family()])


@app.command()
def params(games: int = 6, half_time: int = 60):
    """Needs rcssserver."""
    with Evaluator(1) as evaluator:
        evaluator.play(network_team(0, 0, 0), "scripted", half_time=1)
        with event.install_recorder("numba:compile") as compiles:
            many = [network_team(*each) for each in np.random.default_rng(1).normal(size=(200, 3))]
            evaluator.play(many, "scripted", half_time=5)
        print(len(compiles.buffer), "compiles for 200 sets of params")
        pair = [network_team(0, 0, 0), network_team(1, -1, 0)]
        for server, count in ("embedded", 100), ("rcssserver", games):
            played = evaluator.play(pair, "scripted", count, server=server, half_time=half_time)
            for name in "ball_distance", "possession", "passes":
                print(server, name, *map(band, getattr(played, name)), sep="  ")


@app.command()
def logs(games: int = 4):
    with tempfile.TemporaryDirectory() as folder, Evaluator(1) as evaluator:
        both, worst = ["scripted", "champion"], dict.fromkeys(SHARED, 0.0)
        played = evaluator.play(both, "expert", games, seed=1)
        paths = evaluator.play(both, "expert", games, seed=1, log=folder).log
        for at in np.ndindex(paths.shape):
            stats = evoleven.stats(paths[at])
            ours = stats.left if played.left[at] else stats.right
            assert ours.goals == played.goals_for[at]
            for name in SHARED:
                worst[name] = max(worst[name], abs(getattr(ours, name) - getattr(played, name)[at]))
        print("the largest differences:", *(f"{name} {gap:.1g}" for name, gap in worst.items()))
        print(f"read_log: {median(cpu(evoleven.read_log, path) for path in paths[1]):.2f} CPU s")


@app.command()
def examples():
    page = (Path(__file__).parents[1] / "docs/guides/using-your-own-algorithm.md").read_text()
    for title, code in re.findall(r"^### (.*?)\n.*?^```python\n(.*?)^```", page, re.M | re.S):
        printed = subprocess.check_output([sys.executable, "-c", code], stderr=subprocess.DEVNULL)
        print(f"{title}, {len(code.splitlines())} lines: {printed.decode().strip()}")


@app.command()
def formation(
    start: str = "expert",
    opponent: str = "expert",
    half_time: int = 300,
    generations: int = 24,
    games: int = 400,
):
    with tempfile.TemporaryDirectory() as folder, Evaluator(1) as evaluator:
        teams = {"start": start, "opponents": [opponent], "genes": "formation"}
        options = {"generations": generations, "half_time": half_time, "test_games": 2}
        run = evoleven.evolve(folder, workers=1, report=False, **teams, **options)
        played = evaluator.play([start, run.champion], opponent, games, half_time=half_time)
        print(f"{run.result['matches']} games, {sum(os.times()[:4]):.0f} CPU s")
        for name in "goal_difference", "in_rival_half":
            before, after = getattr(played, name)
            print(f"{name} {band(before)} to {band(after)}, a gain of {band(after - before)}")
        moves = np.diff(played.places[..., 0].mean(axis=1), axis=0)
        print("each player's mean move in x:", moves.round())


if __name__ == "__main__":
    app()
