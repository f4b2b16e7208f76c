"""Dead End's speed: steps a CPU second against batched NumPy, a frame's learning, and commands.

python -m benchmarks.deadend.speed [--commands]
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import product

import numpy as np

from benchmarks.deadend.players import person
from evoleven import deadend
from evoleven.deadend.game.rules import rules_of
from evoleven.deadend.game.simulator import ChaseSimulator, compile_game
from evoleven.deadend.game.stage import PAPER_STAGE, Stage
from evoleven.deadend.game.state import KILL

STAGE = Stage(**PAPER_STAGE)
STAGES = ("paper", "open", "pillars", "rooms", "streets")
TEAMS = 40  # the paper's population, which NumPy plays side by side


def numpy_kill_rate(genomes, steps, generator):
    """The paper's game against EA, a game for each genome at once, without the measures."""
    rules, dogs = rules_of(STAGE), STAGE.dog_count
    neurons = genomes[:, :-2].reshape(TEAMS, -1, 9).astype(np.float32)
    into, bias, out = neurons[..., :6].transpose(0, 2, 1), neurons[:, None, :, 6], neurons[..., 7:]
    out_bias = genomes[:, None, -2:].astype(np.float32)
    starts = np.stack([rules.start_x[:dogs], rules.start_y[:dogs]], axis=1)
    door, radius = np.array([rules.exits[0].x, rules.height]), rules.player_radius
    pack, player = np.empty((TEAMS, dogs, 2), np.float32), np.empty((TEAMS, 2), np.float32)
    over, apart = np.ones(TEAMS, bool), 1e9 * np.eye(dogs, dtype=np.float32)
    kills, games, team = np.zeros(TEAMS), np.zeros(TEAMS), np.arange(TEAMS)[:, None]

    def one_axis(choice, move):
        sideways = np.abs(choice[..., 0]) > np.abs(choice[..., 1])
        return move * np.stack([sideways, ~sideways], axis=-1)

    for _ in range(steps):
        pack[over], player[over] = starts, radius
        player[over, 0] = generator.integers(radius, rules.width - radius + 1, over.sum())
        dx, dy = (pack[:, :, None, axis] - pack[:, None, :, axis] for axis in (0, 1))
        nearest = pack[team, (dx * dx + dy * dy + apart).argmin(axis=2)]
        senses = np.concatenate([player[:, None] - pack, nearest - pack, door - pack], axis=2)
        urge = np.tanh(senses * rules.input_scale @ into + bias) @ out + out_bias
        pack += one_axis(urge, np.rint(rules.dog_speed * np.tanh(urge)))
        player += one_axis(door - player, rules.player_speed * np.sign(door - player))
        for positions in pack, player:
            positions.clip(radius, rules.width - radius, out=positions)
        gaps = np.maximum(np.abs(pack - player[:, None]) - rules.dog_radius, 0)
        caught = ((gaps * gaps).sum(axis=2) < radius * radius).any(axis=1)
        at_top = player[:, 1] == rules.height - radius
        over = caught | at_top & (np.abs(player[:, 0] - door[0]) <= rules.exits[0].reach_x)
        kills, games = kills + caught, games + over
    return 100 * np.mean(kills / games)


def compiled_kill_rate(genomes, steps, player, stage):
    simulator, rates = ChaseSimulator(stage, player), []
    for genome in genomes:
        simulator.set_dogs(genome)
        simulator.restart()
        rates.append(np.mean(simulator.play(steps=steps)[0]["outcome"] == KILL))
    return 100 * np.mean(rates)


def timed(function, *arguments):
    start = time.thread_time()
    return function(*arguments), time.thread_time() - start


def steps_a_second():
    generator = np.random.default_rng(1)
    genomes = generator.uniform(-5, 5, (TEAMS, STAGE.genome_length))
    kills, seconds = timed(numpy_kill_rate, genomes, 4000, generator)
    baseline = TEAMS * 4000 / seconds
    print(f"NumPy, ea:    {baseline / 1e6:.2f} million steps a CPU second, {kills:.1f}% kills")
    for name, player in product(STAGES, ("ea", "cb")):
        stage = deadend.Game(stage=name).stage
        kills, seconds = timed(compiled_kill_rate, genomes, 30_000, player, stage)
        speed = TEAMS * 30_000 / seconds
        print(
            f"Compiled, {name}, {player}: {speed / 1e6:.2f} million steps a CPU second, "
            f"{kills:.1f}% kills, {speed / baseline:.1f} times NumPy"
        )


def learning_in_a_frame(stage):
    """A frame's learning is `think`, and at the end of a game also `observe` and `dogs`."""
    game = deadend.Game("untrained", stage=stage)
    learner, frames = deadend.Learner(game), []

    def learn():
        if game.outcome:
            learner.observe()
            game.restart(learner.dogs)
        learner.think()

    while game.kills + game.wins < 40:
        game.autoplay(person if stage == "open" else "cb")
        frames.append(1e3 * timed(learn)[1])
    print(f"Learning, {stage}: {np.mean(frames):.2f} CPU ms a frame, at most {max(frames):.1f}")


def commands():
    for command in "train", "adapt", "adapt --stage rooms", "evaluate", "reproduce":
        with tempfile.TemporaryDirectory() as folder:
            start, words = sum(os.times()[2:4]), ["-m", "evoleven", "deadend", *command.split()]
            subprocess.run([sys.executable, *words], cwd=folder, check=True, capture_output=True)
            print(f"{command}: {sum(os.times()[2:4]) - start:.0f} CPU s")


if __name__ == "__main__":
    compile_game()
    steps_a_second()
    for name in "open", "rooms":
        learning_in_a_frame(name)
    if "--commands" in sys.argv:
        commands()
