"""One match over UDP, from a job to its outcome."""

import os
import shutil
from pathlib import Path

from evoleven.agent.client import prepare, run
from evoleven.agent.rules.params import CYCLES_PER_SECOND
from evoleven.agent.team.team import Team
from evoleven.arena.job import (
    NO_VISITS,
    Fixture,
    MatchJob,
    MatchResult,
    Outcome,
    OutsideTeam,
    VoidMatch,
)
from evoleven.arena.launch.servers import (
    LOG,
    LOG_COMMANDS,
    ServerCommand,
    find_rcssserver,
    rcssserver_command,
    serve_command,
)
from evoleven.arena.launch.supervisor import SIDES, Supervisor
from evoleven.arena.launch.venue import Venue, Void, open_venue
from evoleven.arena.logs.reader import read_log
from evoleven.arena.logs.stats import LogStats, log_stats
from evoleven.base.errors import EvolevenError


def prepare_udp(job: MatchJob) -> None:
    """Find the server, and compile what the job's games need before anything waits for it."""
    if job.rules.server == "rcssserver":
        find_rcssserver()
    for team in (job.team, job.opponent):
        if isinstance(team, Team):
            prepare(team)


def play_on_server(job: MatchJob, fixture: Fixture) -> Outcome:
    """Play one game on rcssserver, or on our own server if the rules say `embedded`."""
    prepare_udp(job)
    if job.log_folder:
        job.log_folder.mkdir(parents=True, exist_ok=True)
    # rcssserver listens on every interface, and anyone who reaches it can join or move players.
    private = job.rules.server == "rcssserver" and os.environ.get("EVOLEVEN_NETWORK") != "shared"
    with open_venue(private) as venue:
        try:
            return _play(job, fixture, venue)
        except Void as void:
            return VoidMatch(fixture, str(void))


def _server(job: MatchJob, fixture: Fixture, port: int) -> ServerCommand:
    if job.rules.server == "embedded":
        return serve_command(port, job.rules, fixture.seed)
    outside = any(isinstance(team, OutsideTeam) for team in (job.team, job.opponent))
    return rcssserver_command(
        port, job.rules, fixture.seed, outside, **LOG_COMMANDS if outside else {}
    )


def _play(job: MatchJob, fixture: Fixture, venue: Venue) -> MatchResult:
    order = 1 if fixture.left else -1
    left, right = (job.team, job.opponent)[::order]
    last_cycle = 2 * job.rules.half_time * CYCLES_PER_SECOND
    supervisor = Supervisor(venue, left, right, last_cycle)
    reports = run(supervisor.run(_server(job, fixture, venue.port)))
    log = venue.folder / LOG
    stats = _whole_game(log)
    team, opponent = (stats.left.side_stats, stats.right.side_stats)[::order]
    report = reports.get(SIDES[::order][0])
    return MatchResult(
        fixture,
        team,
        opponent,
        visits=report.visits if report else NO_VISITS,
        missed_cycles=max(supervisor.missed_cycles, sum(r.missed_cycles for r in reports.values())),
        server_errors=sum(r.server_errors for r in reports.values()),
        log=Path(shutil.move(log, kept)) if (kept := job.log_path(fixture)) else None,
    )


def _whole_game(log: Path) -> LogStats:
    try:
        stats = log_stats(read_log(log))
    except EvolevenError:
        raise Void("the server exited without logging a game") from None
    if stats.absence:
        raise Void(stats.absence)
    if not stats.complete:
        raise Void(f"the server stopped at cycle {stats.cycles}, before time_over")
    return stats
