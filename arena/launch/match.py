"""One match over UDP, from a job to its outcome."""

import os
import shutil
import sys
from functools import cache
from pathlib import Path

from evoleven.agent.client import prepare, run
from evoleven.agent.rules.params import CYCLES_PER_SECOND
from evoleven.agent.rules.pitch import LEFT, RIGHT
from evoleven.agent.team.team import Team
from evoleven.arena.chronicle import side_details
from evoleven.arena.job import (
    NO_VISITS,
    Fixture,
    MatchJob,
    MatchResult,
    Outcome,
    OutsideTeam,
    Rules,
    VoidMatch,
)
from evoleven.arena.launch.pace import NeedsRealTime
from evoleven.arena.launch.servers import (
    LOG,
    LOG_COMMANDS,
    REAL_TIME,
    ServerCommand,
    find_rcssserver,
    rcssserver_command,
    serve_command,
)
from evoleven.arena.launch.supervisor import SIDES, Supervisor
from evoleven.arena.launch.venue import Refused, Venue, Void, open_venue
from evoleven.arena.logs.events import tell
from evoleven.arena.logs.game_log import GameLog
from evoleven.arena.logs.reader import read_log
from evoleven.arena.logs.stats import LogStats, log_stats
from evoleven.base.errors import EvolevenError

# Each is a server and the commands of outside teams that have finished a game on it.
_have_played: set[tuple[str, ...]] = set()


def prepare_udp(job: MatchJob) -> None:
    """Find the server, and compile what the job's games need before anything waits for it."""
    if job.rules.server == "rcssserver":
        find_rcssserver()
    for team in (job.team, job.opponent):
        if isinstance(team, Team):
            prepare(team)


def keeps_private() -> bool:
    """rcssserver listens on every interface, and anyone who reaches it can join or move players."""
    return os.environ.get("EVOLEVEN_NETWORK") != "shared"


def play_on_server(job: MatchJob, fixture: Fixture) -> Outcome:
    """Play one game on rcssserver, or on our own server if the rules say `embedded`."""
    prepare_udp(job)
    if job.log_folder:
        job.log_folder.mkdir(parents=True, exist_ok=True)
    outside = (each for each in (job.team, job.opponent) if isinstance(each, OutsideTeam))
    guests = job.rules.server, *(each.command for each in outside)
    try:
        result = _play_at_their_pace(job, fixture)
    except Void as void:
        if isinstance(void, Refused) and guests not in _have_played:
            raise EvolevenError(str(void)) from None  # and so it would in every other game
        return VoidMatch(fixture, str(void))
    _have_played.add(guests)
    return result


def _play_at_their_pace(job: MatchJob, fixture: Fixture) -> MatchResult:
    private = job.rules.server == "rcssserver" and keeps_private()
    try:
        with open_venue(private) as venue:
            return _play(job, fixture, venue, real_time=False)
    except NeedsRealTime:
        _announce_real_time(job.rules)
    with open_venue(private) as venue:
        return _play(job, fixture, venue, real_time=True)


@cache
def _announce_real_time(rules: Rules) -> None:
    """Once a process."""
    minutes, seconds = divmod(2 * rules.half_time, 60)
    print(
        "A team does not answer (think) with (done), so its games are played in real time: "
        f"at least {minutes}:{seconds:02} minutes each.",
        file=sys.stderr,
    )


def _server(job: MatchJob, fixture: Fixture, port: int, real_time: bool) -> ServerCommand:
    pace = REAL_TIME if real_time else {}
    if job.rules.server == "embedded":
        return serve_command(port, job.rules, fixture.seed, **pace)
    logs = LOG_COMMANDS if job.has_outside_team and not real_time else {}
    return rcssserver_command(port, job.rules, fixture.seed, job.has_outside_team, **logs, **pace)


def _play(job: MatchJob, fixture: Fixture, venue: Venue, real_time: bool) -> MatchResult:
    order = 1 if fixture.left else -1
    left, right = (job.team, job.opponent)[::order]
    last_cycle = 2 * job.rules.half_time * CYCLES_PER_SECOND
    supervisor = Supervisor(venue, left, right, last_cycle)
    server = _server(job, fixture, venue.port, real_time)
    reports = run(supervisor.run(server, watch_pace=job.has_outside_team and not real_time))
    log = venue.folder / LOG
    game, stats = _whole_game(log)
    team, opponent = (stats.left.side_stats, stats.right.side_stats)[::order]
    ours, theirs = (stats.left.shoot_out_goals, stats.right.shoot_out_goals)[::order]
    visits = [reports[side].visits if side in reports else NO_VISITS for side in SIDES[::order]]
    chronicles = [tell(game.before_shoot_out()).chronicle] * 2 if job.details else []
    return MatchResult(
        fixture,
        team,
        opponent,
        visits=visits[0],
        missed_cycles=max(supervisor.missed_cycles, sum(r.missed_cycles for r in reports.values())),
        server_errors=sum(r.server_errors for r in reports.values()),
        log=Path(shutil.move(log, kept)) if (kept := job.log_path(fixture)) else None,
        shoot_out=None if ours is None or theirs is None else (ours, theirs),
        real_time=real_time,
        details=tuple(map(side_details, chronicles, (LEFT, RIGHT)[::order], visits)),
    )


def _whole_game(log: Path) -> tuple[GameLog, LogStats]:
    try:
        stats = log_stats(game := read_log(log))
    except EvolevenError:
        raise Void("the server exited without logging a game") from None
    if stats.absence:
        raise Void(stats.absence)
    if not stats.complete:
        raise Void(f"the server stopped at cycle {stats.cycles}, before time_over")
    return game, stats
