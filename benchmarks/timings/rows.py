"""What is timed: for each command and public function, a job of any size `n`.

A command's job is its arguments. A function's job is a call, with its inputs ready.
"""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import evoleven as ev
from benchmarks.timings import inputs
from benchmarks.timings.inputs import SHORT, SMALL_RUN, fresh

KEEPAWAY = "keepaway-3v2"


class Row(NamedTuple):
    name: str  # of the command or function, and after a comma what sets this row apart
    size: int
    unit: str
    job: Callable[[int], Any]


def _evolve(generations: int) -> str:
    settings = f"--config {inputs.settings(generations)}"
    return f"evolve {settings} --opponent scripted --out {fresh()} --workers 1"


def _reproduction(generations: int) -> dict[str, int]:
    return {"untrained_teams": 2, "generations": generations, "steps": 1000 * generations}


def _reproduce(generations: int) -> str:
    changes = " ".join(f"--set {name}={n}" for name, n in _reproduction(generations).items())
    return f"deadend reproduce --runs 2 {changes} --out {fresh()} --workers 1"


def _tournament(teams: int) -> str:
    return f"tournament {' '.join(inputs.rivals(teams))} --games 1 --half-time 1 --workers 1"


def _teams_for(pairs: int) -> int:
    return round((1 + (1 + 8 * pairs) ** 0.5) / 2)


COMMANDS = [
    Row("match", 5, "games", lambda n: f"match champion expert --games {n} --workers 1"),
    Row(
        "match, logged",
        1,
        "game",
        lambda n: f"match champion expert --games {n} --log {fresh()} --workers 1",
    ),
    Row("tournament", 496, "pairs, 20 cycles each", lambda n: _tournament(_teams_for(n))),
    Row("evolve", 2, "short generations", _evolve),
    Row(
        "study",
        1,
        "short generation, 4 runs",
        lambda n: f"study --config {inputs.grid(n)} --out {fresh()} --workers 1",
    ),
    Row("report", 4, "generations", lambda n: f"report {inputs.run(n)} --out {fresh('.html')}"),
    Row(
        "explain",
        4,
        "short games a cell",
        lambda n: f"explain champion --games {n} --half-time 10 --workers 1",
    ),
    Row("scenario", 200, "episodes", lambda n: f"scenario {KEEPAWAY} --episodes {n}"),
    Row("stats", 600, "cycles", lambda n: f"stats {inputs.log(n)}"),
    Row("replay", 600, "cycles", lambda n: f"replay {inputs.log(n)} --out {fresh('.html')}"),
    Row(
        "formation",
        50,
        "samples",
        lambda n: f"formation {inputs.formation(n)} --out {fresh('.png')}",
    ),
    Row("export", 10_000, "params", lambda n: f"export {inputs.team(n)} {fresh()}"),
    Row(
        "team",
        100,
        "cycles",
        lambda n: f"team champion --port {inputs.waiting_server(n)} --wait 300",
    ),
    Row("serve", 100, "cycles", lambda n: f"serve {' '.join(inputs.waiting_teams(n))}"),
    Row(
        "deadend train",
        3,
        "generations",
        lambda n: f"deadend train --generations {n} --out {fresh()} --workers 1",
    ),
    Row(
        "deadend adapt",
        5000,
        "steps",
        lambda n: f"deadend adapt --dogs {inputs.dogs(3)} --steps {n} --out {fresh()} --workers 1",
    ),
    Row("deadend evaluate", 1000, "games", lambda n: f"deadend evaluate --games {n} --workers 1"),
    Row("deadend reproduce", 1, "generation", _reproduce),
]


def _first_allowed(_: Any, mask: Any) -> int:
    return int(mask.argmax())


def _evaluate(teams: list[Any]) -> None:
    with ev.Evaluator(1) as evaluator:
        evaluator.play(teams, "expert", half_time=1)


def _recode(genome: Any) -> None:
    genome.encode(genome.decode(genome.encode()))


def _step_env(steps: int) -> None:
    env = ev.env(KEEPAWAY)
    env.reset(seed=1)
    for _ in range(steps):
        if not env.agents:
            env.reset()
        env.step(dict.fromkeys(env.agents, 0))


def _step_gym(env: Any, steps: int) -> None:
    env.reset(seed=1)
    action = env.action_space.sample() * 0
    for _ in range(steps):
        _, _, ended, cut_short, _ = env.step(action)
        if ended is True or cut_short is True:  # a vector resets its own games
            env.reset()


def _decorate(functions: int) -> None:
    for _ in range(functions):
        for decorator in ev.action, ev.feature, ev.fitness:
            decorator(lambda _: 0)


def _learn_opponents(rounds: int) -> None:
    learner = ev.OpponentLearner([0.5] * 10, low=0, high=1)
    for _ in range(rounds):
        learner.tell(learner.opponents.mean() > 0.6)


def _play_frames(frames: int) -> None:
    game = ev.deadend.Game("untrained", stage="pillars")
    learner = ev.deadend.Learner(game)
    for _ in range(frames):
        if game.step(game.way_out):
            learner.observe()
            game.restart(learner.dogs)
        learner.think()


def _play_in_window(milliseconds: int) -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    import pygame

    pygame.init()
    pygame.time.set_timer(pygame.QUIT, milliseconds, 1)
    ev.deadend.play("untrained", save=fresh(".json"))


def _explain(games: int) -> Any:
    return ev.explain("champion", games=games, **SHORT)


FUNCTIONS = [
    Row("match", 3, "games", lambda n: partial(ev.match, "champion", "expert", games=n, workers=1)),
    Row(
        "match, logged",
        1,
        "game",
        lambda n: partial(ev.match, "champion", "expert", games=n, log=fresh(), workers=1),
    ),
    Row(
        "match, very short",
        496,
        "games of 20 cycles",
        lambda n: partial(ev.match, *inputs.rivals(2), games=n, half_time=1, workers=1),
    ),
    Row(
        "tournament",
        496,
        "pairs, 20 cycles each",
        lambda n: partial(
            ev.tournament, inputs.rivals(_teams_for(n)), games=1, half_time=1, workers=1
        ),
    ),
    Row(
        "Evaluator",
        30,
        "teams, 20 cycles each",
        lambda n: partial(_evaluate, list(map(ev.load_team, inputs.rivals(n)))),
    ),
    Row(
        "Genome",
        10_000,
        "params",
        lambda n: partial(_recode, ev.Genome(inputs.team(n), ["table", "params"])),
    ),
    Row(
        "evolve",
        2,
        "short generations",
        lambda n: partial(ev.evolve, fresh(), generations=n, report=False, **SMALL_RUN, **SHORT),
    ),
    Row(
        "study",
        1,
        "short generation, 4 runs",
        lambda n: partial(ev.study, fresh(), config=inputs.grid(n), workers=1),
    ),
    Row("load_run", 4, "generations", lambda n: partial(ev.load_run, inputs.run(n))),
    Row("report", 4, "generations", lambda n: partial(ev.report, inputs.run(n), fresh(".html"))),
    Row("explain", 4, "short games a cell", lambda n: partial(_explain, n)),
    Row(
        "explanation_as_text",
        2,
        "short games a cell",
        lambda n: partial(ev.explanation_as_text, _explain(n), True),
    ),
    Row("load_team", 10_000, "params", lambda n: partial(ev.load_team, inputs.team(n))),
    Row(
        "save_team",
        10_000,
        "params",
        lambda n: partial(ev.save_team, ev.load_team(inputs.team(n)), fresh(".json")),
    ),
    Row(
        "export_team", 10_000, "params", lambda n: partial(ev.export_team, inputs.team(n), fresh())
    ),
    Row("load_formation", 50, "samples", lambda n: partial(ev.load_formation, inputs.formation(n))),
    Row(
        "draw_formation",
        50,
        "samples",
        lambda n: partial(ev.draw_formation, inputs.formation(n), fresh(".png")),
    ),
    Row("read_log", 600, "cycles", lambda n: partial(ev.read_log, inputs.log(n))),
    Row("stats", 600, "cycles", lambda n: partial(ev.stats, inputs.log(n))),
    Row("replay", 600, "cycles", lambda n: partial(ev.replay, inputs.log(n), fresh(".html"))),
    Row("load_scenario", 10_000, "params", lambda n: partial(ev.load_scenario, inputs.scenario(n))),
    Row(
        "save_scenario",
        10_000,
        "params",
        lambda n: partial(ev.save_scenario, ev.load_scenario(inputs.scenario(n)), fresh(".json")),
    ),
    Row(
        "play_scenario", 200, "episodes", lambda n: partial(ev.play_scenario, KEEPAWAY, episodes=n)
    ),
    Row(
        "policy_team",
        100,
        "cycles",
        lambda n: partial(ev.match, ev.policy_team(_first_allowed), "scripted", half_time=n // 20),
    ),
    Row("env", 1000, "steps", lambda n: partial(_step_env, n)),
    Row("gym_env", 1000, "steps", lambda n: partial(_step_gym, ev.gym_env(KEEPAWAY), n)),
    Row(
        "vector_env",
        32,
        "games, 100 steps",
        lambda n: lambda: _step_gym(ev.vector_env(KEEPAWAY, n), 100),
    ),
    Row(
        "connect",
        100,
        "cycles",
        lambda n: partial(ev.connect, "champion", port=inputs.waiting_server(n), wait=300),
    ),
    Row("serve", 100, "cycles", lambda n: partial(ev.serve, *inputs.waiting_teams(n))),
    Row("action/feature/fitness", 100, "functions each", lambda n: partial(_decorate, n)),
    Row("OpponentLearner", 1000, "rounds", lambda n: partial(_learn_opponents, n)),
    Row(
        "deadend.train",
        3,
        "generations",
        lambda n: partial(ev.deadend.train, generations=n, workers=1),
    ),
    Row(
        "deadend.adapt",
        5000,
        "steps",
        lambda n: partial(ev.deadend.adapt, inputs.dogs(3), steps=n, workers=1),
    ),
    Row(
        "deadend.evaluate",
        1000,
        "games",
        lambda n: partial(ev.deadend.evaluate, games=n, workers=1),
    ),
    Row(
        "deadend.reproduce",
        1,
        "generation",
        lambda n: partial(ev.deadend.reproduce, runs=2, workers=1, **_reproduction(n)),
    ),
    Row(
        "deadend.load_dogs",
        3,
        "generations",
        lambda n: partial(ev.deadend.load_dogs, inputs.dogs(n)),
    ),
    Row("deadend.Game/deadend.Learner", 1000, "frames", lambda n: partial(_play_frames, n)),
    Row("deadend.play", 300, "ms open", lambda n: partial(_play_in_window, n)),
]

ROWS = {"Command": COMMANDS, "Function": FUNCTIONS}
