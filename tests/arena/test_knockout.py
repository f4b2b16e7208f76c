import json
import os
from dataclasses import replace

import pexpect
import pytest

import evoleven
from evoleven.agent.extend.extension import UserModule, load_extension
from evoleven.arena.job import Fixture, MatchResult, SideStats
from evoleven.arena.logs.reader import read_log
from evoleven.arena.series import Series
from evoleven.base.code_cache import cache_folder

FOULER = """
from evoleven import action
from evoleven.skills import go_to, tackle

@action
def foul(world):
    return tackle(0.0, True) if world.ball.distance < 1.6 else go_to(world, world.ball.pos)
"""


def knockouts(team, opponent, **options):
    return evoleven.match(team, opponent, knockout=True, workers=1, **options)


def test_a_draw_goes_to_extra_time_and_penalties_which_add_no_goals(tmp_path):
    series = knockouts("expert", "expert", games=2, half_time=3, log=tmp_path)
    assert (series.record.draws, series.record.goals_for, series.record.goals_against) == (0, 0, 0)
    for result in series.results:
        stats = evoleven.stats(result.log)
        ours, theirs = (stats.left, stats.right)[:: 1 if result.fixture.left else -1]
        assert result.shoot_out == (ours.shoot_out_goals, theirs.shoot_out_goals)
        assert result.verdict == (1 if ours.shoot_out_goals > theirs.shoot_out_goals else -1)
        assert (stats.cycles, ours.side_stats) == (80, pytest.approx(result.team, abs=1e-3))
        assert "penalty_foul" not in "".join(read_log(result.log).mode)


def test_a_game_that_is_won_in_time_has_no_extra_time(tmp_path):
    [result] = knockouts("expert", "random", half_time=100, log=tmp_path).results
    assert (result.verdict, result.shoot_out, evoleven.stats(result.log).cycles) == (1, None, 2000)


def test_experts_score_most_penalties_against_plain_players_and_save_most_of_theirs():
    series = knockouts("expert", "scripted", games=20, half_time=1)
    scored, conceded = map(sum, zip(*(result.shoot_out for result in series.results), strict=True))
    assert series.record.wins >= 15 and scored > 2 * conceded


def test_a_level_shoot_out_goes_by_lot_and_alike_for_both_teams():
    nothing = SideStats(0, 0.0, 0.0, 0.0)
    level = [
        MatchResult(Fixture(n, True), nothing, nothing, None, shoot_out=(3, 3)) for n in range(20)
    ]
    assert {result.verdict for result in level} == {1, -1}
    for result in level:
        assert (
            replace(result, fixture=result.fixture._replace(left=False)).verdict == -result.verdict
        )
    assert "penalties 60-60; 20 ended level, and went by lot" in str(Series.of_outcomes(level))


def test_deliberate_fouls_are_called_and_carded(tmp_path):
    team = evoleven.load_team("swarm").extended(load_extension([UserModule("/fouler.py", FOULER)]))
    chase, foul = map(team.actions.index, ("intercept", "foul"))
    table = tuple(foul if action == chase else action for action in team.tables[0])
    [result] = evoleven.match(replace(team, tables=(table,)), "swarm", log=tmp_path).results
    stats = evoleven.stats(result.log).left
    assert stats.fouls > 5 and stats.yellow_cards > 0


def test_a_watched_game_is_the_one_that_is_reported(cli):
    options = "--half-time=1", "--knockout", "--watch", "--speed=0.001", "--json"
    done = cli("match", "expert", "swarm", *options)
    [result] = json.loads(done.stdout)["results"]
    assert "penalties {} - {}".format(*result["shoot_out"]) in done.stderr
    assert "time over" in done.stderr and done.stderr.count("●") == 1
    assert "no terminal" in done.stderr  # so nobody is kept waiting
    refusal = cli("match", "expert", "exec:true {port}", "--watch", status=1).stderr
    assert "only an embedded game" in refusal


def test_a_watched_game_fits_its_terminal_and_gives_it_back(evoleven_command):
    program, *arguments = *evoleven_command, "match", "scripted", "swarm", "--watch"
    environment = {"TERM": "xterm", "PYTHONPATH": os.environ["PYTHONPATH"]}
    environment |= {"EVOLEVEN_CACHE": str(cache_folder())}
    with pexpect.spawn(program, arguments, 600, env=environment, encoding="utf-8") as terminal:
        terminal.expect(r"cycle 2 .*?[^─]─{61}[^─]")
        terminal.setwinsize(50, 123)
        terminal.expect(r"[^─]─{121}[^─]")
        terminal.sendintr()
        terminal.expect_exact("\x1b[?1049l")  # back to the shell's own screen
        assert "Traceback" not in terminal.read()
    assert terminal.exitstatus == 130
