"""The two pages that a finished run leaves in its folder."""

from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import load_team
from evoleven.arena.job import Contestant, Rules
from evoleven.base.errors import EvolevenError
from evoleven.base.outputs import MAKER, write_generated
from evoleven.ga.football.evaluator import Evaluator
from evoleven.ga.football.evolve.inputs import Inputs
from evoleven.ga.football.evolve.run import rules_of
from evoleven.ga.football.evolve.settings import EvolveSettings
from evoleven.ga.football.evolve.yardsticks import start_measuring
from evoleven.ga.runs import load_run


def write_pages(path: Path, settings: EvolveSettings, inputs: Inputs, evaluator: Evaluator) -> None:
    """The report, and a replay against the last opponent to join. Workers play their games."""
    run, champion = load_run(path), load_team(path, inputs.template.modules)
    assert run.result
    opponent = inputs.pool[-1]
    if isinstance(opponent, Team):
        opponent = replace(opponent, name=run.result["records"][-1]["opponent"])
    save_yardsticks = None if settings.scenario else start_measuring(run, champion, evaluator)
    game = champion, opponent, rules_of(settings), settings.seed
    replay = evaluator.workers.submit(_replay_page, *game)
    from evoleven.ga.football.report.sections import football_sections
    from evoleven.ga.report import write_report

    if save_yardsticks:
        save_yardsticks()
    page = path / "report.html"
    sections = partial(football_sections, page=page, replay_follows=True)
    write_report([run], page, sections, path / "figures")
    write_generated(path / "replay.html", replay.result())


def _replay_page(team: Team, opponent: Contestant, rules: Rules, seed: int) -> str:
    """The page itself, since a cluster's workers need not share a disk with the run."""
    from evoleven.arena.filming import write_match_replay

    with TemporaryDirectory(prefix="evoleven-") as scratch:
        page = Path(scratch, "replay.html")
        try:
            write_match_replay(team, opponent, page, rules, seed)
        except EvolevenError as error:  # one void game must not fail a finished run
            return f"<!doctype html><title>{MAKER}</title><p>No replay: {escape(str(error))}"
        return page.read_text(encoding="utf-8")
