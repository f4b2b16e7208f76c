import json
from pathlib import Path

import numpy as np
import pandas
import pytest

import evoleven
from evoleven.arena.logs.game_log import State

KICK, MISS = State.KICK, State.KICK | State.KICK_FAULT


class Script:
    """Builds a log by hand. The left team stands at (-3, 4), and the right team at (0, 12)."""

    def __init__(self, path):
        self.path, self.time, self.lines = path, 0, ["ULG6", "(team 0 A B 0 0)"]
        self.call("play_on")

    def call(self, mode):
        self.lines.append(f"(playmode {self.time} {mode})")

    def show(self, ball=0j, velocity=0j, tick=1, **flips):
        """A keyword such as l7 gives the state bits that differ from a standing player's."""
        self.time += tick
        players = "".join(
            f" (({side} {n}) 0 {State.STAND ^ flips.get(f'{side}{n}', 0):#x} {place} 0 0 0 0"
            " (v h 120) (s 8000 1 1) (c 0 0 0 0 0 0 0 0 0 0 0))"
            for side, place in (("l", "-3 4"), ("r", "0 12"))
            for n in range(1, 12)
        )
        motion = f"{ball.real} {ball.imag} {velocity.real} {velocity.imag}"
        self.lines.append(f"(show {self.time} ((b) {motion}){players})")

    def stats(self):
        self.path.write_text("\n".join(self.lines) + "\n")
        return evoleven.stats(self.path)


@pytest.fixture
def game(tmp_path):
    return Script(tmp_path / "game.rcg")


def test_the_papers_statistics_ignore_a_stopped_clock(game):
    for ball in (0, 45, 45 + 30j, -9):
        game.show(ball)
    for _ in range(5):
        game.show(-9, tick=0)
    stats = game.stats()
    assert (stats.left.in_rival_half, stats.left.in_rival_area) == (50, 25)
    assert (stats.right.in_rival_half, stats.right.in_rival_area) == (25, 0)
    distances = (5, abs(48 - 4j), abs(48 + 26j), abs(6 + 4j))
    assert stats.left.ball_distance == pytest.approx(sum(distances) / 4)


def test_a_pass_reaches_a_mate_before_a_rival_or_the_whistle(game):
    to_left, to_right = (-3 - 6j, 1j), (2j, 1j)  # from 10 m away, towards each team
    game.show(*to_left, l2=KICK)
    game.show(*to_left, l2=KICK)  # a dribble
    game.show(r5=MISS)
    game.show(*to_left, l3=KICK)  # the first pass
    game.show(*to_right, r5=State.TACKLE)  # a tackle is no pass
    game.show(*to_right, r5=State.TACKLE, r6=KICK)  # the tackler is still down
    game.show(*to_right, r8=KICK)  # one pass
    game.show(*to_left, l3=KICK, r7=KICK)
    game.show(*to_left, l4=KICK)
    game.call("kick_in_l")
    game.show()
    game.call("play_on")
    game.show(*to_left, l5=KICK)
    game.show(l6=KICK)  # the kick-in was the second
    stats = game.stats()
    assert (stats.left.passes, stats.right.passes) == (2, 1)
    assert stats.left.possession == pytest.approx(100 * 7 / 10)
    assert (stats.left.restarts, stats.left.restarts_by_kind["kick_in"]) == (1, 1)


@pytest.mark.parametrize(
    ("ball", "velocity", "passes"),
    [
        (-13 + 4j, 1.5, 1),
        (-13 + 4j, 2.7, 0),
        (-13 + 4j, 1.5j, 0),
        (-13 + 4j, -1, 0),
        (-4 + 4j, 1, 0),
    ],
    ids=["to the mate", "a long shot", "aside", "away", "a scramble"],
)
def test_a_kick_that_a_mate_collects_is_a_pass_only_if_it_looks_like_one(
    game, ball, velocity, passes
):
    game.show(ball, velocity, l2=KICK)
    game.show(l3=KICK)
    assert game.stats().left.passes == passes


@pytest.mark.parametrize(
    ("ball", "velocity", "shots"),
    [(40, 2.5, 1), (40 + 10j, 2 - 1j, 1), (40, 0.5, 0), (40, 2 + 2j, 0), (10, 3, 0), (40, -2, 0)],
)
def test_a_shot_would_reach_the_goal_mouth(game, ball, velocity, shots):
    game.show(ball, velocity, l9=KICK)
    game.show(-ball, -velocity, r9=KICK)
    stats = game.stats()
    assert stats.left.shots == stats.right.shots == shots


def test_a_stray_kick_that_goes_in_is_a_shot(game):
    game.show(50 + 10j, 0.1 - 2j, l9=KICK)
    game.call("goal_l")
    game.show(53)
    assert game.stats().left.shots == 1


def test_only_a_red_card_or_the_end_excuses_a_missing_player(game):
    sent_off = State.STAND | State.RED_CARD
    game.show(r4=State.YELLOW_CARD)
    game.show(r4=sent_off)
    game.call("time_over")
    game.show(r4=sent_off, l1=State.STAND)
    game.lines.append("(team 3 A B 2 2 4 1 3 2)")
    stats = game.stats()
    assert (stats.complete, stats.absence, stats.cycles) == (True, None, 3)
    assert (stats.right.yellow_cards, stats.right.red_cards, stats.left.red_cards) == (1, 1, 0)
    assert (stats.left.goals, stats.left.shoot_out_goals, stats.right.shoot_out_goals) == (2, 4, 3)


def test_a_player_who_leaves_is_reported(game):
    game.show()
    game.show(l7=State.STAND)
    assert game.stats().absence == "left player 7 was missing at cycle 2"


def test_the_command_gives_json(cli):
    recording = Path(__file__).with_name("rcssserver_goal.rcg.gz")
    stats = json.loads(cli("stats", recording, "--json").stdout)
    assert [stats["left"][key] for key in ("name", "goals", "shots")] == ["Reds", 1, 1]
    assert (stats["right"]["name"], stats["complete"]) == ("Blues", False)


def test_the_command_reports_a_short_log_and_keeps_names_from_steering_the_terminal(cli, game):
    game.lines.append("(team 0 \x1b[2J[bold]Zé B 0 0)")
    game.show()
    game.stats()
    printed = cli("stats", game.path).stdout
    assert "[bold]Zé" in printed
    assert "\x1b" not in printed
    assert "incomplete: it stops at cycle 1" in printed


def test_the_commands_take_several_logs(cli, game, tmp_path):
    game.show()
    game.stats()
    logs = Path(__file__).with_name("rcssserver_goal.rcg.gz"), game.path
    both = json.loads(cli("stats", *logs, "--json").stdout)
    assert [(each["log"], each["left"]["name"]) for each in both] == [
        (str(logs[0]), "Reds"),
        (str(logs[1]), "A"),
    ]
    cli("replay", *logs, "--out", "game.html")
    assert ["Reds" in (tmp_path / f"game{n}.html").read_text() for n in ("", "-2")] == [True, False]


def test_events_name_the_scorer_and_how_the_move_began(game):
    game.call("kick_off_l")
    game.show()
    game.call("play_on")
    game.show(2j, 1j, l9=KICK)
    game.show(-30, r5=MISS)
    game.show(2j, 1j, r5=KICK)  # won 30 m into the left team's half
    game.show(-45, -2.5, r7=KICK)
    game.show(-50, -2.5, l1=KICK)  # the goalie's touch does not keep it out
    game.call("goal_r")
    game.show(-53)
    game.call("corner_kick_l")
    game.show(52 + 33j)
    game.call("play_on")
    game.show(51 + 30j, -2j, l8=KICK)
    game.call("goal_l")
    game.show(53)
    game.call("foul_charge_r")
    game.show(r4=State.TACKLE | State.TACKLE_FAULT)
    stats, log = game.stats(), evoleven.read_log(game.path)
    assert log.ball.shape == (11, 2) and log.players[0, 11].tolist() == [0, 12]
    events = pandas.DataFrame(log.events).set_index("kind")
    goals = events.loc["goal", ["team", "player", "origin", "origin_x"]].to_numpy().tolist()
    assert goals == [["B", 7, "lost_in_defence", -30], ["A", 8, "corner_kick", 52]]
    assert events.loc["pass", ["player", "receiver"]].tolist() == [5, 7]
    assert events.loc["turnover", "side"].tolist() == ["right", "left"]
    assert events.loc["foul", ["side", "player"]].tolist() == ["right", 4]
    assert stats.left.conceded_from["lost_in_defence"] == stats.left.scored_from["corner_kick"] == 1


def test_totals_follow_each_team_from_side_to_side(cli, tmp_path):
    series = evoleven.match("scripted", "random", games=2, half_time=40, log=tmp_path, workers=1)
    logs = [each.log for each in series.results]
    totals = evoleven.stats(logs)
    ours, record = totals.teams["scripted"], series.record
    assert (ours.games, ours.goals, ours.goals_against) == (
        2,
        record.goals_for,
        record.goals_against,
    )
    assert sum(ours.scored_from.values()) == ours.goals > 0
    assert ours.passes == totals.logs[0].left.passes + totals.logs[1].right.passes
    assert ours.possession + totals.teams["random"].possession == pytest.approx(100)
    printed = json.loads(cli("stats", *logs, "--totals", "--json").stdout)
    assert printed["random"]["conceded_from"] == ours.scored_from
    log = evoleven.read_log(logs[0])
    chosen = log.cells[:, :11] >= 0
    scripted = evoleven.load_team("scripted")
    in_table = np.take(scripted.actions, scripted.tables[0])[log.cells[:, :11][chosen]]
    assert chosen.any() and (log.actions[:, :11][chosen] == in_table).all()
