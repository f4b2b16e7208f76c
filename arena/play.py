"""Playing a job, wherever it has to be played."""

from evoleven.agent.team.compiled import hooks_for
from evoleven.agent.team.team import Team
from evoleven.arena.embedded.match import EmbeddedMatch, compile_loop
from evoleven.arena.job import Fixture, MatchJob, MatchResult, Outcome
from evoleven.arena.logs.numerals import compile_numerals
from evoleven.base.errors import EvolevenError

ATTEMPTS = 3


def prepare(job: MatchJob) -> None:
    """Compile what the job needs, so that workers find it ready instead of each compiling it."""
    _make_log_folder(job)
    for team in (job.team, job.opponent):
        if isinstance(team, Team):
            hooks_for(team)
    if job.rules.scenario:
        from evoleven.arena.scenarios.jobs import batch_for

        batch_for(job).compile()
    elif job.over_udp:
        from evoleven.arena.launch import prepare_udp

        prepare_udp(job)
    else:
        compile_loop()
    if job.log_folder:
        compile_numerals()


def play_job(job: MatchJob) -> list[Outcome]:
    _make_log_folder(job)  # a cluster's worker may have a disk of its own
    if job.rules.scenario:
        from evoleven.arena.scenarios.jobs import play_episodes

        return play_episodes(job)
    return [_play(job, fixture) for fixture in job.fixtures]


def _make_log_folder(job: MatchJob) -> None:
    try:
        if job.log_folder:
            job.log_folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EvolevenError(f"cannot make the folder {job.log_folder}: {error.strerror}") from None


def _play(job: MatchJob, fixture: Fixture) -> Outcome:
    if not job.over_udp:
        assert isinstance(job.team, Team) and isinstance(job.opponent, Team)
        match = EmbeddedMatch(job.team, job.opponent, fixture, job.rules, job.details)
        return match.play(job.log_path(fixture))
    from evoleven.arena.launch import play_on_server

    for _ in range(ATTEMPTS):
        outcome: Outcome = play_on_server(job, fixture)
        if isinstance(outcome, MatchResult):
            break
    return outcome
