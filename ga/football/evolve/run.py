"""One evolution, from its settings to a finished run folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import save_team, team_as_text
from evoleven.arena.job import MatchJob, Rules
from evoleven.arena.play import prepare
from evoleven.base.errors import EvolevenError
from evoleven.base.files import write_atomically
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.football.evolve.evolution import Evolution
from evoleven.ga.football.evolve.finals import choose_champion, measure_champion
from evoleven.ga.football.evolve.fitness import FITNESS
from evoleven.ga.football.evolve.inputs import NO_OBJECTS, Inputs, Objects
from evoleven.ga.football.evolve.members import Member
from evoleven.ga.football.evolve.scorer import Scorer
from evoleven.ga.football.evolve.settings import KIND, EvolveSettings, bare_scenario
from evoleven.ga.football.evolve.tuning import Tuning, genome_for
from evoleven.ga.journals import csv_text
from evoleven.ga.loop import run_generations
from evoleven.ga.progress import Update
from evoleven.ga.runs import Row, RunFolder, is_run, load_run, open_run

FINALS_SHARE = 0.12  # of the progress bar


def stored_inputs(
    path: Path, settings: EvolveSettings, given: Objects = NO_OBJECTS
) -> Inputs | None:
    """Those of the run in `path`, if it has saved any."""
    run = load_run(path) if is_run(path) else None
    if run is None or run.kind != KIND or run.checkpoint.state is None:
        return None
    if settings.generations < len(run.logbook) - 1:
        raise EvolevenError(f"{path} has already run {len(run.logbook) - 1} generations")
    return Inputs.from_plain(run.checkpoint.state["inputs"], settings, path, given)


def rules_of(settings: EvolveSettings) -> Rules:
    scenario = bare_scenario(settings.scenario) if settings.scenario else None
    changes = tuple(settings.parameters.items())
    return Rules(settings.server, settings.half_time, changes=changes, scenario=scenario)


def compile_for(inputs: Inputs, settings: EvolveSettings) -> None:
    """Compile once, and find mistakes in users' functions and genes, before any worker starts."""
    genome_for(inputs.template, settings.genes)
    for opponent in inputs.pool:
        prepare(MatchJob(inputs.template, opponent, (), rules_of(settings)))


def evolve_in(
    folder: RunFolder,
    settings: EvolveSettings,
    inputs: Inputs,
    evaluator: Evaluator,
    update: Update = lambda fraction, text: None,
) -> None:
    """Run what is left of the evolution, and leave best.json and result.json."""
    genome = genome_for(inputs.template, settings.genes)
    fitness = inputs.extension.fitness or FITNESS[settings.fitness]
    scorer = Scorer(evaluator, genome, inputs.pool, rules_of(settings), fitness, settings.seed)
    scorer.journal = lambda rows: folder.record("matches", rows)
    evolution = (Evolution if settings.genes == "table" else Tuning)(settings, inputs, scorer)

    def save_best(member: Member) -> None:
        folder.write_best(team_as_text(genome.team(member)))

    def save_leader() -> None:
        save_best(evolution.population[0])

    logbook = run_generations(evolution, folder, _reporter(settings, update), save_leader)
    evolution.nursery.stop_games()
    if tested := load_run(folder.path).result:
        finalists = [*evolution.population, *evolution.rungs()]
        save_best(next(each for each in finalists if each.number == tested["champion"]))
        return
    final_games: list[Row] = []
    scorer.journal = final_games.extend
    update(1 - FINALS_SHARE, "racing the finalists")
    champion = choose_champion(evolution, len(logbook) - 1)
    save_best(champion)
    update(1 - FINALS_SHARE / 4, "testing the champion on fresh seeds")
    result = measure_champion(evolution, champion, len(logbook) - 1)
    table = [final_games[0], *(game.values() for game in final_games)]
    write_atomically(folder.path / "final_matches.csv", csv_text(table))
    if settings.league:
        _save_league(folder.path / "league", inputs, len(settings.opponents))
        result["league_won"] = evolution.won_league(result["records"])
    folder.finish(result)


def evolve_quietly(
    path: Path, settings: EvolveSettings, inputs: Inputs, evaluator: Evaluator
) -> None:
    """Start a run from `inputs`, or continue it from its own, without a report."""
    own = stored_inputs(path, settings, inputs.given) or replace(inputs, pool=list(inputs.pool))
    with open_run(path, KIND, settings, resume=True) as folder:
        evolve_in(folder, settings, own, evaluator)


def _save_league(path: Path, inputs: Inputs, given: int) -> None:
    path.mkdir(exist_ok=True)
    for team in inputs.pool[given:]:
        assert isinstance(team, Team)
        if not (file := path / f"{team.name}.json").exists():  # or a user's edit would be lost
            save_team(team, file)


def _reporter(settings: EvolveSettings, update: Update) -> Callable[[Row], None]:
    def report(row: Row) -> None:
        done = (row["generation"] + 1) / (settings.generations + 1)
        text = f"generation {row['generation']}, {row['matches']} games"
        goals = f", goals {row['goals_for']:.1f}-{row['goals_against']:.1f}"
        text += f", fitness {row['fitness_mean']:.3g}" if settings.scenario else goals
        if settings.league:
            done = max(done, (row["opponents"] - 1) / settings.league)
            text += f", {row['opponents']} of {settings.league} opponents"
        if row["failed"]:
            text += f", {row['failed']} failed"
        update(done * (1 - FINALS_SHARE), text)

    return report
