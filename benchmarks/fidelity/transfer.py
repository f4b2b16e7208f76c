"""Does a team do as well against `scripted` on rcssserver as in the embedded match?"""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np
from scipy import stats

import evoleven
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import team_to_json
from evoleven.arena.job import MatchJob, MatchResult, Rules, fixtures
from evoleven.arena.play import play_job, prepare
from evoleven.base.files import write_atomically

EMBEDDED_GAMES = 400
_SHARES_REDRAWN = (0.0, 0.2, 0.5)
_GENERATIONS = (1, 6)
TOLERATED_GOALS = 0.5
TOLERATED_SHARE = 0.2


def _degraded(team: Team, share: float) -> Team:
    chance = random.Random(share)
    table = [
        chance.randrange(len(team.actions)) if chance.random() < share else a
        for a in team.tables[0]
    ]
    return replace(team, name=f"degraded-{share:.0%}", tables=(tuple(table),))


def _evolved(folder: Path, generations: int) -> Team:
    out = folder / f"evolved-{generations}"
    if not (out / "best.json").exists():
        evoleven.evolve(out=out, report=False, generations=generations, resume=out.exists())
    return replace(evoleven.load_team(out / "best.json"), name=out.name)


def ladder(folder: Path) -> list[Team]:
    """Plain teams and then experts, from weak to strong, the same every time."""
    scripted = evoleven.load_team("scripted")
    return [
        *map(evoleven.load_team, ("random", "swarm")),
        *(_degraded(scripted, share) for share in _SHARES_REDRAWN),
        *(_evolved(folder, generations) for generations in _GENERATIONS),
        *map(evoleven.load_team, ("expert", "champion")),
    ]


def _differences(job: MatchJob) -> list[int]:
    results = [outcome for outcome in play_job(job) if isinstance(outcome, MatchResult)]
    return [result.team.goals - result.opponent.goals for result in results]


def _real_games(
    folder: Path, teams: Sequence[Team], games: int, workers: int | None
) -> list[list[int]]:
    """Each game's result is a file, named by all that the team is."""
    opponent, jobs, paths = evoleven.load_team("scripted"), {}, []
    for team in teams:
        stem = sha256(json.dumps(team_to_json(team)).encode()).hexdigest()[:12]
        paths.append([folder / f"{stem}-{game}.json" for game in range(games)])
        for path, fixture in zip(paths[-1], fixtures(games, "transfer", stem), strict=True):
            if not path.exists():
                jobs[path] = MatchJob(team, opponent, (fixture,), Rules("rcssserver"))
                prepare(jobs[path])
    with ProcessPoolExecutor(workers) as pool:
        futures = {pool.submit(_differences, job): path for path, job in jobs.items()}
        for done, future in enumerate(as_completed(futures), 1):
            if future.result():
                write_atomically(futures[future], json.dumps(future.result()[0]))
            print(f"{done} of {len(futures)} real games", file=sys.stderr)
    return [[json.loads(path.read_text()) for path in row if path.exists()] for row in paths]


def report(
    folder: Path, teams: Sequence[Team], games: int, workers: int | None
) -> Iterator[tuple[str, bool]]:
    real = _real_games(folder, teams, games, workers)
    opponent, rows = evoleven.load_team("scripted"), []
    for team, results in zip(teams, real, strict=True):
        embedded = _differences(MatchJob(team, opponent, fixtures(EMBEDDED_GAMES, "transfer")))
        rows.append((np.mean(embedded), np.mean(results), stats.sem(results)))
        text = "embedded {:+.2f}, rcssserver {:+.2f} (standard error {:.2f})".format(*rows[-1])
        yield f"{team.name:<16} {text} in {len(results)} games", len(results) == games
    ours, theirs, errors = np.array(rows).T
    gap, size = np.abs(ours - theirs).mean(), np.abs(theirs).mean()
    by_chance = errors.mean() * np.sqrt(2 / np.pi)
    yield (
        f"Mean gap {gap:.2f} goals, {gap / size:.0%} of the mean real difference; "
        f"chance alone would give {by_chance:.2f}. "
        f"Rank correlation {stats.spearmanr(ours, theirs).statistic:.2f}",
        gap <= max(TOLERATED_GOALS, TOLERATED_SHARE * size),
    )
