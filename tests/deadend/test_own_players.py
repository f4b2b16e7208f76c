import math
import random

import pytest

from evoleven import EvolevenError, deadend

SMALL = {"stage": "paper", "steps": 300, "measure_every": 100, "measure_games": 5}


def straight(game):
    return game.way_out


def test_a_function_plays_as_the_computer_player_that_it_copies():
    own, built_in = (deadend.evaluate("untrained", player=it, games=20) for it in (straight, "ea"))
    assert (own.kills, own.steps) == (built_in.kills, built_in.steps)
    assert own.chase == pytest.approx(built_in.chase)


def test_training_and_adapting_against_a_function():
    def up_the_wall(game):
        return "up" if game.player[0] < 1 else "left"

    trained = deadend.train(player=up_the_wall, generations=8, stage="paper", workers=1)
    assert trained.score.performance > 95
    adapted = deadend.adapt(trained.dogs, players=up_the_wall, band=(40, 60), steps=40_000)
    assert adapted.player.startswith("up_the_wall") and 30 < adapted.score.performance < 70


def test_chance_and_memory_repeat_on_any_number_of_workers():
    def wanderer(game):
        assert bool(game.memory) == bool(game.steps)
        return game.memory.setdefault("way", random.choice(["up", "left"]))

    options = {"player": wanderer, "generations": 2, "population": 6, "stage": "paper"}
    one, two = (deadend.train(workers=count, **options) for count in (1, 2))
    assert (one.dogs, one.score) == (two.dogs, two.score)


def test_an_edited_file_is_neither_stale_nor_taken_for_the_old_player(tmp_path):
    bot, run = tmp_path / "my bot.py", tmp_path / "run"
    bot.write_text("def player(game):\n    return 'up'\n")
    before = deadend.adapt("untrained", run, players=bot, **SMALL)
    bot.write_text("def player(game):\n    return 'down'\n")
    with pytest.raises(EvolevenError, match="was started with players"):
        deadend.adapt(out=run, resume=True, players=bot)
    with pytest.raises(EvolevenError, match="give your own player again"):
        deadend.adapt(out=run, resume=True)
    bot.write_text("def player(game):\n    return 'up'  # as it was\n")
    assert deadend.adapt(out=run, resume=True, players=f"{bot}:player").score == before.score


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (
            "def player(game):\n    return 1 / 0",
            r"bot.py:player failed at step 1 .*ZeroDivisionError.*line 2",
        ),
        ("def player(game):\n    pass", "None is not a move"),
        ("def player(game):\n    raise SystemExit", "SystemExit"),
        ("def player():\n    pass", "takes 0 positional arguments"),
        ("def player(game)\n", "cannot load .*SyntaxError.*line 1"),
        ("def playre(game):\n    pass", "no function called 'player'; did you mean 'playre'"),
    ],
)
def test_a_faulty_function_is_named_with_its_cause(tmp_path, code, cause):
    (tmp_path / "bot.py").write_text(code)
    with pytest.raises(EvolevenError, match=rf"\A.*{cause}.*\Z"):
        deadend.train(tmp_path / "run", player=tmp_path / "bot.py")
    assert not (tmp_path / "run").exists()


def test_a_function_that_fails_mid_run_leaves_dogs_and_a_run_that_goes_on(tmp_path):
    def tiring(game):
        nonlocal calls
        calls += 1
        return "up" if calls < limit else 1 / 0

    calls, limit = 0, math.inf
    whole = deadend.adapt("untrained", players=tiring, **SMALL)
    calls, limit = 0, calls // 4
    with pytest.raises(EvolevenError, match=r"tiring failed .*ZeroDivisionError"):
        deadend.adapt("untrained", tmp_path, players=tiring, **SMALL)
    assert len(deadend.load_dogs(tmp_path).genomes) == 8
    limit = math.inf
    assert deadend.adapt(out=tmp_path, resume=True, players=tiring).dogs == whole.dogs
