"""The real window under SDL's dummy driver, with key events through SDL's own queue."""

from pathlib import Path

import pytest

from evoleven import EvolevenError, deadend
from evoleven.deadend.ui import scene
from evoleven.deadend.ui.saved_game import PlaySettings
from evoleven.deadend.ui.window import Window, pygame

SAMPLE = Path(__file__).with_name("dogs_v1.json")
STEP = 0.34


@pytest.fixture(autouse=True)
def no_display(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)
    yield
    pygame.quit()


@pytest.fixture
def window(tmp_path):
    return Window(deadend.Game(SAMPLE), PlaySettings(), tmp_path / "slot.json")


def press(key):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))


def tap(key):
    press(key)
    pygame.event.post(pygame.Event(pygame.KEYUP, key=key))


def play_a_game(window):
    tap(pygame.K_UP)
    while not window.game.outcome:
        window.frame(STEP)
    while window.game.outcome:
        window.frame(STEP)


def test_the_game_waits_for_a_key_and_then_keeps_its_pace(window):
    game = window.game
    window.frame(10)
    assert game.steps == 0
    x, y = game.player
    press(pygame.K_UP)
    for _ in range(30):
        window.frame(1 / 60)
    assert (game.steps, game.player) == (2, (x, y + 4))


def test_a_tap_between_steps_counts_once(window):
    start = window.game.player
    tap(pygame.K_UP)
    window.frame(0)
    tap(pygame.K_DOWN)
    window.frame(STEP)
    window.frame(STEP)
    assert (window.game.steps, window.game.player) == (3, start)


@pytest.mark.parametrize(
    "event",
    [pygame.Event(pygame.KEYDOWN, key=pygame.K_SPACE), pygame.Event(pygame.WINDOWFOCUSLOST)],
)
def test_pausing(window, event):
    tap(pygame.K_UP)
    window.frame(0)
    pygame.event.post(event)
    window.frame(10)
    assert window.game.steps == 1


def test_everyone_is_drawn_where_they_are(window):
    window.frame(0)
    colours = [scene.PLAYER] + [scene.DOG] * 8
    for (x, y), colour in zip(scene.positions(window.game), colours, strict=True):
        pixel = round(16 + x * 600 / 16), round(16 + (16 - y) * 600 / 16)
        assert pygame.display.get_surface().get_at(pixel) == pygame.Color(colour)


def test_the_dogs_learn_and_can_be_saved_and_loaded(window):
    tap(pygame.K_s)
    window.frame(0)
    first = deadend.load_dogs(window.slot)
    for _ in range(5):
        play_a_game(window)
    assert window.game.kills + window.game.wins == 5
    assert window.game.team.tolist() != first.genomes
    tap(pygame.K_l)
    window.frame(0)
    assert window.game.team.tolist() == window.learner.dogs.genomes == first.genomes


def test_leaving_saves_to_a_new_file(tmp_path):
    (tmp_path / "dogs.json").write_text("mine")
    deadend.evaluate(SAMPLE, games=1)
    pygame.display.init()
    press(pygame.K_UP)
    pygame.time.set_timer(pygame.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE), 500)
    game, saved = deadend.play(SAMPLE, stage={"step_limit": 1, "shortest_life": 0})
    assert (game.wins, saved.name) == (1, "dogs-2.json")
    assert len(deadend.load_dogs(saved).genomes) == 8
    assert (tmp_path / "dogs.json").read_text() == "mine"


def test_other_dogs_never_overwrite_a_save_file(tmp_path):
    deadend.load_dogs(SAMPLE).save("slot.json")
    with pytest.raises(EvolevenError, match="holds other dogs"):
        deadend.play("untrained", save="slot.json")
