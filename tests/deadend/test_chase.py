"""The default stage, stages with walls, and the measure of a chase."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.deadend.chase import cheats, pulled
from evoleven import EvolevenError, deadend
from evoleven.deadend.game.state import FROM_EXIT_X, FROM_PLAYER_X

HUNTERS, STATUES = pulled(FROM_PLAYER_X, 1), pulled(FROM_PLAYER_X, 0)
MAZE = """
E.#....
..#.##.
..#.#P.
..#.###
......#
####.D#
"""


def gap_to(box, place):
    return math.hypot(*np.maximum(np.abs(np.subtract(place, box[:2])) - np.divide(box[2:], 2), 0))


@pytest.mark.parametrize(
    ("move", "speed"),
    [
        ("up", (0, 5)),
        ("up-left", (-(12.5**0.5), 12.5**0.5)),
        ((0.3, 0.4), (1.5, 2)),
        ((-30, 40), (-3, 4)),
        ("stay", (0, 0)),
    ],
)
def test_a_move_is_in_any_direction_and_never_above_top_speed(move, speed):
    game = deadend.Game(STATUES)
    start = game.player
    for _ in range(30):
        game.step(move)
    assert np.subtract(game.player, start) / game.seconds == pytest.approx(speed, abs=0.01)


@pytest.mark.parametrize("move", ["upp", None, (1,), (math.nan, 0), ("1", "0"), 3])
def test_a_wrong_move_is_refused(move):
    with pytest.raises(EvolevenError, match="is not a move"):
        deadend.Game().step(move)


@pytest.mark.parametrize(("player", "effort"), [("ea", 0.45), ("cb", 0.7)])
def test_halving_the_step_keeps_the_kill_rate(player, effort):
    guards = np.array(HUNTERS.genomes[0]) + 0.6 * np.array(pulled(FROM_EXIT_X, 1).genomes[0]) * (
        np.arange(47) % 9 < 6
    )
    dogs = deadend.Dogs(format=2, genomes=[guards.tolist(), HUNTERS.genomes[0]], effort=effort)
    rates = [
        deadend.evaluate(
            dogs, player=player, games=600, stage={"steps_per_second": steps}
        ).performance
        for steps in (60, 120)
    ]
    assert 10 < rates[0] < 90
    assert rates[0] == pytest.approx(rates[1], abs=5)


def test_less_effort_spares_even_a_player_who_runs_straight_at_the_dogs():
    packs = (HUNTERS.model_copy(update={"effort": effort}) for effort in (0.3, 0.6, 1))
    rates = [deadend.evaluate(dogs, player="ea", games=200).performance for dogs in packs]
    assert rates == sorted(rates) and rates[0] < 40 and rates[-1] > 95


def test_no_cheat_scores_as_a_chase():
    chases = {
        (name, player): deadend.evaluate(dogs, player=player, games=300, stage=stage).chase
        for name, (dogs, stage) in cheats().items()
        for player in ("ea", "cb")
    }
    assert chases["hunters", "cb"] > 0.45
    assert (
        max(it for (name, _), it in chases.items() if name != "hunters")
        < chases["hunters", "cb"] / 4
    )


def test_a_stalled_game_has_no_chase_however_hard_the_dogs_pursue():
    stalled = deadend.evaluate(HUNTERS, player="cb", games=20, stage={"time_limit": 5})
    assert (stalled.time_ups, stalled.chase) == (20, 0)


@settings(max_examples=12)
@given(st.sampled_from(["pillars", "rooms", "streets", {"map": MAZE}]), st.integers(0, 2**32))
def test_nobody_enters_a_wall(stage, seed):
    game = deadend.Game("untrained" if seed % 2 else "followers", stage=stage, seed=seed)
    walls, size = np.array(game.stage.walls), (game.stage.width, game.stage.height)
    while not game.autoplay("rm") and game.seconds < 15:
        places = np.array(game.everyone)
        gaps = np.maximum(np.abs(places[:, None] - walls[:, :2]) - walls[:, 2:] / 2, 0)
        assert np.linalg.norm(gaps, axis=2).min() > 0.74
        assert (places > 0.74).all() and (places < np.subtract(size, 0.74)).all()


def test_the_player_and_the_dogs_find_their_way_through_a_maze():
    game = deadend.Game(STATUES, stage={"map": MAZE, "dog_scatter": 0})
    while not game.step(game.way_out):
        pass
    assert game.outcome == "escape" and gap_to(game.stage.exits[0], game.player) == 0
    game.restart("followers")
    while not game.step("stay"):
        pass
    assert game.outcome == "kill"


@pytest.mark.parametrize("stage", ["pillars", "rooms", "streets"])
def test_a_shipped_stage_is_left_by_several_exits(stage):
    game, used = deadend.Game(STATUES, stage=stage), set()
    for _ in range(30):
        while not game.autoplay("ea"):
            pass
        assert game.outcome != "time up"
        used |= {box for box in game.stage.exits if gap_to(box, game.player) < 1e-4}
        game.restart()
    assert len(used) > 1


def test_an_empty_stage_file_is_not_taken_for_the_default(tmp_path):
    (tmp_path / "lost.toml").touch()
    with pytest.raises(EvolevenError, match="neither a map nor a setting"):
        deadend.Game(stage=tmp_path / "lost.toml")


def test_a_stage_file_reads_alike_however_it_is_typed(tmp_path):
    (tmp_path / "plain.toml").write_text(f'time_limit = 9\nmap = """{MAZE}"""')
    typed = "".join(f"\t{line.lower()}  \n" for line in MAZE.splitlines())
    (tmp_path / "typed.toml").write_text(
        f"[stage]\nmap = '''{typed}'''\ntime_limit = '9'", "utf-8-sig", newline="\r\n"
    )
    (tmp_path / "config.toml").write_text('stage = "plain.toml"')
    scores = [
        deadend.evaluate(stage=tmp_path / f"{name}.toml", games=9) for name in ("plain", "typed")
    ]
    assert scores[0] == scores[1] == deadend.evaluate(config=tmp_path / "config.toml", games=9)
    stage = deadend.Game(stage=tmp_path / "plain.toml").stage
    assert (stage.width, stage.height, stage.starts, stage.step_limit) == (14, 12, ((11, 1),), 540)


@pytest.mark.parametrize(
    ("rows", "others", "cause"),
    [
        ("E.D #.# P#.", "", "no way to an exit from the P in row 3, column 1"),
        ("E#D .#. P#.", "", "cut the D in row 1, column 3 of the map off"),
        ("E#E .#. PD#", "", "cut the E in row 1, column 3 of the map off"),
        ("E.D P.", "", "row 2 of the map has 2 tiles, but the first has 3"),
        ("E.D Px.", "", "row 2, column 2 of the map is 'X'"),
        ("..D P..", "", "has no E"),
        ("", "", "has no E"),
        ("EPD" + "." * 48, "", "at most 50"),
        ("PD" + "E." * 9, "", "9 exits"),
        ("EPD ...", "tile = 1", "too narrow"),
        ("EPD ...", "steps_per_second = 5", "could cross a wall"),
        ("EPD ...", "width = 9", "width cannot be set"),
        ("EPD ...", "base = 'paper'", "needs any_direction"),
    ],
)
def test_a_faulty_stage_file_is_named_with_its_cause(tmp_path, rows, others, cause):
    file = tmp_path / "mine.toml"
    file.write_text("map = '''\n" + "\n".join(rows.split()) + f"'''\n{others}")
    with pytest.raises(EvolevenError, match=rf"\A.*mine\.toml: .*{cause}.*\Z"):
        deadend.evaluate(stage=file)
