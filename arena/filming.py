"""A replay page straight from two teams."""

from pathlib import Path
from tempfile import TemporaryDirectory

from evoleven.arena.job import Contestant, MatchJob, Rules, VoidMatch, fixtures
from evoleven.arena.play import play_job
from evoleven.arena.replay.page import write_replay
from evoleven.base.errors import EvolevenError


def write_match_replay(
    team: Contestant, opponent: Contestant, out: Path, rules: Rules | None = None, seed: int = 0
) -> None:
    """Play one game, with `team` on the left, and keep only its page."""
    with TemporaryDirectory(prefix="evoleven-replay-") as folder:
        job = MatchJob(team, opponent, fixtures(1, "replay", seed), rules or Rules(), Path(folder))
        [outcome] = play_job(job)
        if isinstance(outcome, VoidMatch):
            raise EvolevenError(f"the game for the replay was void: {outcome.reason}")
        assert outcome.log is not None
        write_replay(outcome.log, out)
