"""How hard a player thinks. Experts and plain players run the same code, and differ in this."""

from typing import Any

from evoleven.base.records import Record, new


class Budget(Record):
    """The defaults are an expert's. Lengths are metres from the ball, and times are cycles."""

    # Eyes
    alertness: float = 0.6  # times the tactics' `narrow_within`, sees and thinks in every cycle
    normal_view_within: float = 14.0
    scans_within: float = 7.0  # chooses where to look, instead of glancing to either side
    reads_motion: bool = True  # takes in how other players move and stand

    # Attention
    involved_within: float = 28.0  # follows the other players at every sight
    idle_study_cycles: int = 6  # between studies of them, farther off
    dozing_beyond: float = 28.0  # lets a sight pass, or if standing one for each such distance
    contests_within: float = 4.0  # judges the race for the ball at every thought
    race_cycles: int = 7  # between judgements of a race that is lost
    coarser_every: float = 8.0  # by which a race is followed one cycle less finely
    rethink_cycles: int = 5  # between choices of a free spot, or of a rival to mark
    easy_cycles: int = 6  # between second thoughts in a dribble whose chance is over `easy_chance`
    easy_chance: float = 0.93
    sloppiness: float = 0.0  # added to the tactics' slackness

    # How many of each are weighed
    neck_angles: int = 9
    free_spots: int = 4
    marked_rivals: int = 7
    shot_targets: int = 12
    pass_headings: int = 20
    pass_refinements: int = 4
    pass_cycles: int = 24
    dribble_headings: int = 8
    dribble_lengths: int = 5
    shielding_angles: int = 8
    clearances: int = 18

    veers: bool = True  # changes course by the two-leg dash
    talks: bool = True  # to mates, and to a coach who picks the player types


EXPERT = new(Budget)
KEENEST: Any = new(
    Budget,
    alertness=0.95,
    normal_view_within=19.0,
    scans_within=18.0,
    idle_study_cycles=4,
    dozing_beyond=40.0,
    contests_within=9.0,
    race_cycles=4,
    coarser_every=20.0,
    rethink_cycles=3,
    easy_cycles=2,
    free_spots=6,
    pass_headings=34,
    pass_cycles=30,
    dribble_headings=14,
)
PLAIN = new(
    Budget,
    alertness=0.21,
    normal_view_within=5.0,
    scans_within=2.0,
    reads_motion=False,
    involved_within=7.0,
    idle_study_cycles=21,
    dozing_beyond=9.0,
    contests_within=2.5,
    race_cycles=8,
    coarser_every=4.0,
    rethink_cycles=15,
    easy_cycles=9,
    easy_chance=0.9,
    sloppiness=0.12,
    neck_angles=3,
    free_spots=0,
    marked_rivals=0,
    shot_targets=6,
    pass_headings=0,
    pass_refinements=0,
    dribble_headings=5,
    dribble_lengths=3,
    shielding_angles=4,
    clearances=8,
    veers=False,
    talks=False,
)


def keener(budget: Any, keenness: float) -> Budget:
    """That share of the way from `budget` to the keenest. Talk and veering have no degrees."""
    blend = budget.copy()
    for name in blend.dtype.names:
        if blend.dtype[name].kind != "b":
            value = budget[name] + keenness * (KEENEST[name] - budget[name])
            blend[name] = value if blend.dtype[name].kind == "f" else round(value)
    return blend
