"""A scenario as plain data. Places are the server's: the left side attacks +x, and +y is down."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    InstanceOf,
    field_validator,
    model_validator,
)

from evoleven.agent.rules.modes import MODES_BY_NAME, Mode, is_restart
from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH, PITCH_MARGIN, TEAM_SIZE
from evoleven.agent.team.team import Team
from evoleven.arena.parameters import GameParameters
from evoleven.base.errors import suggestion

MAX_CYCLES = 30_000
_TIRELESS = {"stamina_inc_max": 3500, "stamina_capacity": 10**8}
SIDES = ("left", "right")
START_MODES = [
    name for name, (mode, _) in MODES_BY_NAME.items() if mode == Mode.PLAY_ON or is_restart(mode)
]


def _as_pair(value: Any) -> Any:
    return (value, value) if type(value) is not bool and not hasattr(value, "__len__") else value


def _span(limit: float) -> Any:
    """A number, or the two ends of a range to draw from."""

    def check(span: tuple[float, float]) -> tuple[float, float]:
        if span[0] > span[1]:
            raise ValueError(f"a range goes from low to high, not from {span[0]:g} to {span[1]:g}")
        if max(map(abs, span)) > limit:
            raise ValueError(f"must be from -{limit:g} to {limit:g}")
        return span

    return Annotated[tuple[float, float], BeforeValidator(_as_pair), AfterValidator(check)]


X: Any = _span(HALF_LENGTH + PITCH_MARGIN)
Y: Any = _span(HALF_WIDTH + PITCH_MARGIN)
Degrees: Any = _span(180)
Speed = Annotated[float, Field(ge=-10, le=10)]
Cycles = Annotated[int, Field(ge=1, le=MAX_CYCLES)]
Worth = Annotated[float, Field(ge=-1e6, le=1e6)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Area(_Part):
    x: X = (0.0, 0.0)
    y: Y = (0.0, 0.0)

    def holds(self, other: "Area") -> bool:
        spans = (self.x, other.x), (self.y, other.y)
        return all(low <= inner[0] and inner[1] <= high for (low, high), inner in spans)


PITCH = Area(x=(-HALF_LENGTH, HALF_LENGTH), y=(-HALF_WIDTH, HALF_WIDTH))


class BallStart(Area):
    velocity: tuple[Speed, Speed] = (0.0, 0.0)


class PlayerStart(BallStart):
    number: int = Field(ge=1, le=TEAM_SIZE)
    from_ball: bool = False
    body: Degrees = (-180.0, 180.0)
    stamina: float | None = Field(default=None, ge=0, le=1e6)


class Lineup(_Part):
    team: InstanceOf[Team]
    players: tuple[PlayerStart, ...] = ()
    shuffled: bool = False

    @property
    def numbers(self) -> list[int]:
        return [player.number for player in self.players]

    @field_validator("players")
    @classmethod
    def _in_order(cls, players: tuple[PlayerStart, ...]) -> tuple[PlayerStart, ...]:
        numbers = [player.number for player in players]
        if twice := [number for number in numbers if numbers.count(number) > 1]:
            raise ValueError(f"two players have the number {twice[0]}")
        return tuple(sorted(players, key=lambda player: player.number))


class Ends(_Part):
    cycles: Cycles | None = 1000
    goal: bool = True
    whistle: bool = True
    area: Area | None = None
    captured: Cycles | None = None
    untouched: Cycles | None = None


class Reward(_Part):
    goal: Worth = 1.0
    conceded: Worth = -1.0
    captured: Worth = 0.0
    out: Worth = 0.0
    cycle: Worth = 0.0
    ball_to_goal: Worth = 0.0
    player_to_ball: Worth = 0.0


class Scenario(_Part):
    """What `load_scenario` returns. docs/guides/training-on-scenarios.md describes each field."""

    name: str = "scenario"
    game: Literal["football", "keepaway"] = "football"
    mode: str = "play_on"
    ball: BallStart = BallStart()
    left: Lineup
    right: Lineup
    learners: tuple[str, ...] = ("left",)
    ends: Ends = Ends()
    reward: Reward = Reward()
    parameters: GameParameters = GameParameters()
    tireless: bool = False

    @property
    def lines_up(self) -> bool:
        return self.mode == "before_kick_off"

    @property
    def lineups(self) -> tuple[Lineup, Lineup]:
        return self.left, self.right

    @property
    def server_parameters(self) -> dict[str, float]:
        changed = self.parameters.model_dump(exclude_none=True)
        changed |= _TIRELESS if self.tireless else {}
        return {name: value + 0 for name, value in changed.items()}  # true becomes 1

    @property
    def players(self) -> dict[str, int]:
        """Everyone's name, and their index in the game."""
        everyone = range(1, TEAM_SIZE + 1)
        return {
            f"{SIDES[side]}_{number}": side * TEAM_SIZE + number - 1
            for side, lineup in enumerate(self.lineups)
            for number in (everyone if self.lines_up else lineup.numbers)
        }

    @property
    def learning(self) -> dict[str, int]:
        """Those of `players` whom the learner controls."""
        return {
            name: index
            for name, index in self.players.items()
            if name in self.learners or SIDES[index // TEAM_SIZE] in self.learners
        }

    @property
    def side(self) -> int:
        """That of the first learner, 0 for the left. Its team is the one to test or evolve."""
        return min(self.learning.values(), default=0) // TEAM_SIZE

    def played_by(self, team: Team | None, opponent: Team | None) -> Self:
        """None keeps the scenario's own."""
        given = (opponent, team) if self.side else (team, opponent)
        lineups = (
            lineup.model_copy(update={"team": other or lineup.team})
            for lineup, other in zip(self.lineups, given, strict=True)
        )
        return self.model_copy(update=dict(zip(SIDES, lineups, strict=True)))

    @field_validator("learners", mode="before")
    @classmethod
    def _allow_one(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @field_validator("mode")
    @classmethod
    def _check_mode(cls, mode: str) -> str:
        if mode not in (known := [*START_MODES, "before_kick_off"]):
            raise ValueError(f"no episode can start in {mode!r}; {suggestion(mode, known)}")
        return mode

    @model_validator(mode="after")
    def _check_playable(self) -> Self:
        if self.lines_up:
            self._check_kick_off()
        else:
            self._check_places()
        if self.game == "keepaway":
            self._check_keepaway()
        known = [*self.players, *(s for s in SIDES if any(s in name for name in self.players))]
        for name in set(self.learners) - set(known):
            raise ValueError(f"learners: {name!r} is not playing; {suggestion(name, known)}")
        return self

    def _check_kick_off(self) -> None:
        if self.left.players or self.right.players or self.ball != BallStart():
            raise ValueError("before_kick_off lines up two whole teams, so it takes no places")
        if self.ends.whistle:
            raise ValueError("ends.whistle would end a game that starts before_kick_off at once")

    def _check_places(self) -> None:
        if not self.left.players:
            raise ValueError("left.players: the left side needs a player")
        if self.ends.cycles is None:
            raise ValueError("ends.cycles: only a game that starts before_kick_off ends by itself")
        if not PITCH.holds(self.ball):
            raise ValueError("ball: it could start off the pitch")
        if self.ends.area and not self.ends.area.holds(self.ball):
            raise ValueError("ball: it could start outside ends.area")
        if self.mode != "play_on" and any(self.ball.velocity):
            raise ValueError(f"ball.velocity: the ball lies still for a {self.mode}")

    def _check_keepaway(self) -> None:
        if self.mode != "play_on" or not self.ends.area:
            raise ValueError("keepaway starts in play_on, and needs ends.area")
        if len(self.left.players) < 2 or not self.right.players:
            raise ValueError("keepaway needs two keepers on the left and a taker on the right")
        if {"left_1", "right_1"} & self.players.keys():
            raise ValueError("keepaway has no goalies, so nobody may have the number 1")
        if any(index >= TEAM_SIZE for index in self.learning.values()):
            raise ValueError("learners: in keepaway only keepers, on the left, can learn")
