"""A scenario as the records that compiled code plays with. Sets of players have a bit for each."""

from enum import IntEnum
from typing import Annotated

from evoleven.agent.beliefs.tactics import Gene
from evoleven.agent.rules.pitch import PLAYERS, TEAM_SIZE
from evoleven.base.jit import inlined
from evoleven.base.lanes import each_bit, lowest_bit
from evoleven.base.records import Array, Record

LEFT_TEAM = (1 << TEAM_SIZE) - 1
RIGHT_TEAM = LEFT_TEAM << TEAM_SIZE


class Ending(IntEnum):
    """As the left side sees it. The last two cut an episode short, rather than decide it."""

    NONE = 0
    GOAL = 1
    CONCEDED = 2
    CAPTURED = 3
    OUT = 4
    STOPPED = 5
    FULL_TIME = 6
    UNTOUCHED = 7
    OUT_OF_TIME = 8


class Region(Record):
    low: complex
    high: complex


class Start(Record):
    place: Region
    velocity: complex
    least_body: float
    most_body: float
    stamina: float  # below 0 for a fresh player
    from_ball: bool


class Rewards(Record):
    goal: float
    conceded: float
    captured: float
    out: float
    cycle: float
    ball_to_goal: float
    player_to_ball: float


class Keeping(Record):
    """How keepers play. The defaults are the hand-coded ones, and lengths are metres."""

    # With the ball, the best score wins. These defaults are Stone, Sutton and Kuhlmann's.
    hold_beyond: float = Gene(5.0, 1.0, 9.0)  # from the nearest taker, whatever the scores
    hold_score: float = Gene(90.0, -10.0, 190.0)
    hold_a_metre: float = Gene(0.0, -25.0, 25.0)  # from the nearest taker
    room_score: float = Gene(4.0, 0.0, 8.0)  # a metre from the receiver to the nearest taker
    angle_score: float = Gene(1.0, 0.0, 2.0)  # a degree from the pass to the nearest taker
    length_score: float = Gene(0.0, -5.0, 5.0)
    unseen_score: float = Gene(0.0, -10.0, 10.0)  # a cycle for which the receiver was not seen
    whim: float = Gene(0.0, -40.0, 40.0)  # the most that chance adds to a score
    pass_speed: float = Gene(1.2, 0.4, 2.0)  # metres a cycle, on arrival

    # Without it, the spot of most appeal wins. Each appeal is for a metre.
    spread: float = Gene(0.7, 0.45, 0.95)  # of the way from the centre to the lines
    lane_appeal: float = Gene(1.0, 0.0, 2.0)
    room_appeal: float = Gene(0.4, -0.2, 1.0)
    elbow_appeal: float = Gene(0.5, -0.2, 1.2)
    laziness: float = Gene(0.3, -0.1, 0.7)


class Task(Record):
    players: int
    learners: int
    drilled: int  # those whom keepaway's skills play, in place of their team's table
    holds_or_passes: bool  # the learners have keepaway's variables and actions
    by_commands: bool
    sees_truth: bool
    one_at_a_time: bool  # the learners share one seat, which goes to whoever has to choose

    # The start
    lines_up: bool  # two whole teams, for a kick-off
    mode: int
    mode_side: int
    shuffled: int  # those who draw lots for their side's starts
    ball: Start
    starts: Annotated[Array[Start], PLAYERS]

    # The end. A count of 0 is no limit.
    area: Region
    most_cycles: int
    most_untouched: int
    most_taken: int
    ends_at_goal: bool
    ends_at_whistle: bool

    rewards: Rewards
    keeping: Keeping


class Episode(Record):
    next_seed: int
    cycles: int
    ending: int
    in_play: bool  # the opening restart has been taken
    untouched_for: int
    taken_for: int
    progress_at_start: float
    earned: float  # by the left side so far
    choosing: int  # the learners who have yet to, in the cycle that has begun

    # What the last step tells the learners
    told_ending: int
    told_earned: float
    reward: float


@inlined
def centre_of(box: Region) -> complex:
    return (box.low + box.high) * 0.5


@inlined
def count_of(players: int) -> int:
    count = 0
    for _ in each_bit(players):
        count += 1
    return count


@inlined
def nth_of(players: int, skipped: int) -> int:
    for _ in range(skipped):
        players &= players - 1
    return lowest_bit(players)


@inlined
def slots_of(task: Task, index: int) -> tuple[int, int]:
    """Where this player's tracks have their mates, and their rivals."""
    first = index - index % TEAM_SIZE
    own, other = task.players >> first & LEFT_TEAM, task.players >> TEAM_SIZE - first & LEFT_TEAM
    return own & ~(1 << index - first), other << TEAM_SIZE
