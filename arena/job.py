"""A match as plain data: what to play, and what came of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.team.team import Team
from evoleven.base.errors import EvolevenError
from evoleven.base.paths import unused_path
from evoleven.base.seeds import derive_seed

if TYPE_CHECKING:
    from evoleven.arena.scenario import Scenario

MAX_HALF_TIME = 3600
SUDDEN_DEATH_ROUNDS = 20
NO_VISITS = np.zeros((0, 0), np.int64)

ServerName = Literal["embedded", "rcssserver"]


@dataclass(frozen=True)
class OutsideTeam:
    """A team that a shell command starts, with {host}, {port} and {coach_port} filled in."""

    command: str


Contestant = Team | OutsideTeam


@dataclass(frozen=True)
class Rules:
    server: ServerName = "embedded"
    half_time: int = 300  # seconds of ten cycles each
    knockout: bool = False  # a draw goes to extra time, and then to penalties
    changes: tuple[tuple[str, float], ...] = ()  # to the server's parameters
    scenario: "Scenario | None" = None  # of which each game is then an episode

    def __post_init__(self) -> None:
        if self.server not in get_args(ServerName):
            raise EvolevenError(f"the server must be embedded or rcssserver, not {self.server!r}")
        if not 1 <= self.half_time <= MAX_HALF_TIME:
            raise EvolevenError(f"a half lasts 1 to {MAX_HALF_TIME} seconds, not {self.half_time}")

    @property
    def parameters(self) -> dict[str, float]:
        """Under the server's names. Extra time is a third of normal time, as in RoboCup."""
        return {
            "half_time": self.half_time,
            "nr_extra_halfs": 2 if self.knockout else 0,
            "extra_half_time": max(1, self.half_time // 3),
            "penalty_shoot_outs": int(self.knockout),
            "pen_max_extra_kicks": SUDDEN_DEATH_ROUNDS,
            **dict(self.changes),
        }


class Fixture(NamedTuple):
    """One game of a job: its seed, and whether the job's team is the left one."""

    seed: int
    left: bool


@dataclass(frozen=True)
class _Alternating(Sequence[Fixture]):
    """Each is made when it is asked for, so a million take no more room than one."""

    games: range
    identity: tuple[int | str, ...]

    def __len__(self) -> int:
        return len(self.games)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(chosen := self.games[at], range):
            return _Alternating(chosen, self.identity)
        return Fixture(derive_seed(*self.identity, chosen), chosen % 2 == 0)


def fixtures(count: int, *identity: int | str) -> Sequence[Fixture]:
    """`count` games on alternating sides, with seeds that follow from `identity`."""
    return _Alternating(range(count), identity)


@dataclass(frozen=True)
class MatchJob:
    team: Contestant
    opponent: Contestant
    fixtures: Sequence[Fixture]
    rules: Rules = field(default_factory=Rules)
    log_folder: Path | None = None
    details: bool = False  # whether to fill each result's, which takes a little longer

    @property
    def has_outside_team(self) -> bool:
        return isinstance(self.team, OutsideTeam) or isinstance(self.opponent, OutsideTeam)

    @property
    def over_udp(self) -> bool:
        return self.has_outside_team or self.rules.server != "embedded"

    def log_path(self, fixture: Fixture) -> Path | None:
        """A name that no file has yet, if logs are kept."""
        if self.log_folder is None:
            return None
        pair = (self.team, self.opponent) if fixture.left else (self.opponent, self.team)
        names = [each.name if isinstance(each, Team) else "outside" for each in pair]
        stem = "-vs-".join(re.sub(r"\W+", "_", name)[:30] for name in names) + f"-{fixture.seed}"
        return unused_path(self.log_folder / f"{stem}.rcg")


class SideStats(NamedTuple):
    """With the other side's goals, these are the football paper's five statistics."""

    goals: int
    ball_distance: float  # mean metres from the side's players to the ball
    in_rival_half: float  # percentage of cycles that the ball spent there
    in_rival_area: float  # the same for the rival penalty area


class SideDetails(NamedTuple):
    """Places are in the side's own frame, and are noted once a second."""

    possession: float
    passes: int
    shots: int
    ball_place: tuple[float, float]  # the mean
    places: NDArray[np.float64]  # each player's mean
    ball_map: NDArray[np.int32]  # seconds in each square of the pitch
    player_map: NDArray[np.int32]
    visits: NDArray[np.int64]


class EpisodeResult(NamedTuple):
    reward: float  # of the side that has the scenario's learners
    cycles: int
    ending: str


@dataclass(frozen=True)
class MatchResult:
    """One finished game. `team` and `opponent` hold each side's goals and statistics."""

    fixture: Fixture
    team: SideStats
    opponent: SideStats
    # The cycles that the job's team spent in each cell, by role. Empty for an outside team,
    # and where nobody asked for them.
    visits: NDArray[np.int64] = field(compare=False, repr=False)
    log: Path | None = None
    # What our own teams counted over UDP
    missed_cycles: int = 0
    server_errors: int = 0
    shoot_out: tuple[int, int] | None = None  # the penalties scored by the team, and against it
    details: tuple[SideDetails, ...] = field(default=(), compare=False, repr=False)  # team first
    episode: EpisodeResult | None = None  # if it was a scenario's
    real_time: bool = False  # because a team could not play in synch mode

    @property
    def verdict(self) -> int:
        """1 if the team won, -1 if it lost, 0 for a draw. A level shoot-out is settled by lot."""
        if self.shoot_out is None:
            return int(np.sign(self.team.goals - self.opponent.goals))
        lot = 1 if derive_seed(self.fixture.seed, "lot") % 2 == self.fixture.left else -1
        return int(np.sign(self.shoot_out[0] - self.shoot_out[1])) or lot


@dataclass(frozen=True)
class VoidMatch:
    """A game that did not reach its end with all 22 players. It has no score."""

    fixture: Fixture
    reason: str


Outcome = MatchResult | VoidMatch
