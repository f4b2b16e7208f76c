"""A team's real-valued genes. The defaults are hand-written, and are what plain players use."""

from typing import Self

from evoleven.base.records import Record

USUAL_STAMINA_FLOOR = 4500.0


class SettingsRecord(Record):
    """A team's `TeamSettings`, for compiled code."""

    middle_width: float
    nearby: float
    pass_arrival_speed: float
    drive_cycles: float
    stamina_floor: float
    keenness: float


class Gene(float):
    """A default that knows its range."""

    low: float
    high: float

    def __new__(cls, default: float, low: float, high: float) -> Self:
        gene = super().__new__(cls, default)
        gene.low, gene.high = low, high
        return gene


class TacticsRecord(Record):
    """Lengths are metres and times are cycles. A worth is roughly the chance of a goal."""

    # What the ball is worth at a place
    worth_base: float = Gene(0.015, 0.0, 0.08)
    worth_of_ground: float = Gene(0.05, 0.0, 0.2)
    worth_at_goal: float = Gene(0.7, 0.2, 1.2)
    worth_range: float = Gene(11.0, 6.0, 20.0)
    wing_discount: float = Gene(1.2, 0.6, 2.0)
    loss_weight: float = Gene(1.0, 0.2, 3.0)
    carry: float = Gene(0.6, 0.0, 2.0)  # metres that a receiver gains for each metre of room
    crowding: float = Gene(0.3, 0.0, 0.8)  # the share of worth that a rival at one's heels takes
    opening_worth: float = Gene(0.6, 0.0, 1.2)  # of a clear sight of goal
    shot_worth: float = Gene(1.0, 0.5, 2.5)
    dribble_worth: float = Gene(1.0, 0.7, 1.3)
    hold_worth: float = Gene(0.85, 0.5, 1.1)

    # What others can reach
    rival_reach: float = Gene(1.1, 0.7, 1.6)
    rival_lunge: float = Gene(0.3, 0.0, 0.9)  # more, straight ahead, by a tackle
    rival_speed: float = Gene(0.98, 0.8, 1.15)
    rival_delay: float = Gene(1.2, 0.3, 2.5)
    rival_drift: float = Gene(0.25, 0.0, 0.7)  # for each cycle unseen
    keeper_reach: float = Gene(1.3, 0.7, 2.0)
    keeper_delay: float = Gene(1.3, 0.3, 3.0)
    mate_reach: float = Gene(0.7, 0.2, 1.2)
    mate_speed: float = Gene(0.93, 0.75, 1.1)
    mate_delay: float = Gene(1.0, 0.0, 2.5)
    mate_drift: float = Gene(0.2, 0.0, 0.6)
    doubt: float = Gene(0.35, 0.1, 1.0)  # of a rival's margin
    doubt_growth: float = Gene(0.06, 0.0, 0.2)  # for each cycle of the ball's run
    boldness: float = Gene(0.0, -1.0, 1.0)  # added to each margin, in doubts
    hard_pass_risk: float = Gene(0.1, 0.0, 0.5)
    second_touch_cost: float = Gene(0.6, 0.0, 1.5)
    dribble_alertness: float = Gene(0.6, -0.5, 1.5)  # cycles by which rivals react sooner
    offside_caution: float = Gene(0.4, -0.5, 2.0)

    # Shape, with the ball and without
    defender_push: float = Gene(0.0, -12.0, 12.0)
    midfielder_push: float = Gene(3.0, -10.0, 15.0)
    forward_push: float = Gene(6.0, -8.0, 20.0)
    attack_width: float = Gene(1.1, 0.6, 1.5)
    defender_drop: float = Gene(0.0, -10.0, 12.0)
    midfielder_drop: float = Gene(2.0, -8.0, 14.0)
    forward_drop: float = Gene(0.0, -10.0, 20.0)
    defence_width: float = Gene(1.0, 0.6, 1.4)

    # Finding space
    roam: float = Gene(6.0, 0.0, 14.0)
    lane_appeal: float = Gene(1.0, 0.0, 3.0)
    room_appeal: float = Gene(0.4, 0.0, 1.5)
    goal_appeal: float = Gene(10.0, 0.0, 40.0)
    laziness: float = Gene(0.15, 0.0, 0.6)
    onside_margin: float = Gene(1.2, 0.0, 4.0)

    # Defending
    chase_slack: float = Gene(0.0, -2.0, 4.0)  # how much later than a rival one still races
    block_speed: float = Gene(0.7, 0.3, 1.1)  # the pace expected of a dribbler
    block_distance: float = Gene(0.5, -0.5, 2.5)
    defender_reluctance: float = Gene(1.5, -1.0, 6.0)  # to leave the line and block
    tackle_chance: float = Gene(0.8, 0.4, 0.98)
    last_ditch_chance: float = Gene(0.55, 0.2, 0.95)
    mark_range: float = Gene(13.0, 4.0, 25.0)
    forward_mark_range: float = Gene(7.0, 0.0, 20.0)
    mark_depth: float = Gene(1.2, 0.0, 4.0)  # goal side
    mark_front: float = Gene(0.7, 0.0, 3.0)  # ball side
    line_depth: float = Gene(2.5, 0.0, 7.0)  # how much deeper a defender stands in open field
    line_step: float = Gene(3.0, 0.0, 12.0)  # how far a defender leaves the line to mark
    line_sag: float = Gene(6.0, 0.0, 15.0)  # and how far they follow a rival behind it

    # Stamina below which a player jogs
    attack_floor: float = Gene(5000.0, 2800.0, 7800.0)
    defence_floor: float = Gene(4200.0, 2800.0, 7800.0)
    slackness: float = Gene(0.05, 0.0, 0.2)  # metres out of place for each metre from the ball

    # Eyes
    narrow_within: float = Gene(12.0, 3.0, 14.0)
    ball_interest: float = Gene(12.0, 2.0, 40.0)

    # The goalie
    goalie_depth: float = Gene(3.0, 0.8, 8.0)
    goalie_daring: float = Gene(0.0, -3.0, 3.0)

    # The table on the ball. New genes go last, since a stored search holds them by position.
    keep_chance: float = Gene(0.9, 0.5, 0.99)  # of the best dribble, for an `advantage`
    shot_chance: float = Gene(0.2, 0.02, 0.9)  # below which `shoot` keeps the ball
    pass_chance: float = Gene(0.7, 0.3, 0.98)  # below which a mate is not open
    pass_sacrifice: float = Gene(0.0, -0.3, 1.0)  # the share of worth that a pass may give away

    # What a play is worth, besides where it ends
    bypass_worth: float = Gene(0.0, -0.2, 0.7)  # the share gained for every three rivals passed
    time_cost: float = Gene(0.0, -0.01, 0.03)  # the share lost in each cycle of a play
    pass_worth: float = Gene(1.0, 0.8, 1.3)
    forward_speed: float = Gene(0.04, -0.05, 0.2)  # above `mate_speed`
    sight_appeal: float = Gene(2.0, 0.0, 8.0)  # of a free spot with a clear sight of goal

    # Keeping close to the ball, as a share of the way to it
    attack_lean: float = Gene(0.0, -0.3, 0.5)  # across the pitch
    defence_lean: float = Gene(0.0, -0.3, 0.5)
    defence_squeeze: float = Gene(0.0, -0.3, 0.9)  # along it, of those upfield of the ball
    elbow_room: float = Gene(7.0, 1.0, 14.0)  # that a free spot needs from a mate
    straying_cost: float = Gene(0.08, 0.0, 0.3)  # of a free spot, for each metre from the place

    # How much more it matters to look upfield than aside
    ahead_in_attack: float = Gene(0.4, -0.3, 1.0)
    ahead_in_defence: float = Gene(-0.2, -0.9, 0.6)

    # Duels
    race_reach: float = Gene(1.05, 0.4, 1.8)  # of a rival, in a race for the ball
    foul_below: float = Gene(0.8, 0.0, 1.0)  # the odds of a fair tackle
    pressing_chance: float = Gene(0.7, 0.2, 0.98)  # as `tackle_chance`, in the rival half

    # The last line
    wide_first: float = Gene(0.0, -1.0, 0.6)  # metres of danger for each metre out, in marking
    marker_loyalty: float = Gene(1.0, 0.0, 2.0)  # to their place, against the way to the rival
    trailing_cost: float = Gene(0.5, 0.0, 2.0)  # of each metre that a marker is on the wrong side
    anticipation: float = Gene(3.0, 0.0, 16.0)  # times a marked rival's velocity
    siege_slackness: float = Gene(0.6, 0.0, 1.0)  # the share of `slackness`, in an urgent run
    defender_floor: float = Gene(600.0, 0.0, 3000.0)  # stamina that defenders keep back besides
    haste: float = Gene(40.0, 4.0, 50.0)  # power for each metre still to go, unless it is urgent
    siege_x: float = Gene(-25.0, -45.0, 0.0)  # with the ball beyond it, markers spare no stamina
    outrun: float = Gene(2.0, 0.0, 12.0)  # how far caught upfield a defender sprints back
    goalie_anchor: float = Gene(5.0, 0.0, 12.0)  # behind the goal, in line with goalie and ball
    goalie_advance: float = Gene(0.0, 0.0, 0.5)  # for each metre that the ball is upfield

    # The wings
    wing_depth: float = Gene(0.0, -0.05, 0.25)  # of a marker, for each metre from the middle
    dribbler_width: float = Gene(0.0, -0.4, 0.8)  # more of their y that they are expected to keep


GENES = {name: gene for name, gene in vars(TacticsRecord).items() if isinstance(gene, Gene)}
TABLE_GENES = ("keep_chance", "shot_chance", "pass_chance", "pass_sacrifice")
