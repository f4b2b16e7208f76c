"""A job whose rules name a scenario: each of its games is one episode."""

from dataclasses import replace

from evoleven.agent.rules.pitch import ROLES
from evoleven.agent.team.team import Team
from evoleven.arena.embedded.match import result_of
from evoleven.arena.job import MatchJob, Outcome
from evoleven.arena.scenarios.batch import Batch
from evoleven.arena.scenarios.compiled import CompiledScenario
from evoleven.base.errors import EvolevenError


def batch_for(job: MatchJob) -> Batch:
    if job.over_udp:
        raise EvolevenError(
            "here a scenario is played embedded, by teams of our own; for rcssserver, "
            "use play_scenario or `evoleven scenario`"
        )
    assert job.rules.scenario and isinstance(job.team, Team) and isinstance(job.opponent, Team)
    scenario = job.rules.scenario.played_by(job.team, job.opponent)
    compiled = CompiledScenario(scenario, None, job.rules)
    compiled.fresh["chronicle"]["wanted"] = job.details
    return Batch(compiled, 1)


def play_episodes(job: MatchJob) -> list[Outcome]:
    batch = batch_for(job)
    scenario, sides = batch.compiled.scenario, batch.compiled.sides
    teams = [lineup.team for lineup in scenario.lineups]
    outcomes: list[Outcome] = []
    for given in job.fixtures:
        fixture = given._replace(left=scenario.side == 0)
        batch.start([fixture.seed])
        log = job.log_path(fixture)
        result = result_of(batch.matches[0], sides, teams, fixture, log)
        outcomes.append(replace(result, episode=batch.outcome()))
        if log:
            batch.save_replay(log)
        sides["visits"][:, : len(ROLES) * max(team.cells for team in teams)] = 0
    return outcomes
