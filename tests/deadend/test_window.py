"""The real window under SDL's dummy driver, with key events through SDL's own queue."""

from pathlib import Path

import pytest

from evoleven import EvolevenError, deadend
from evoleven.deadend.ui import scene
from evoleven.deadend.ui.saved_game import PlaySettings, SaveSlot
from evoleven.deadend.ui.window import ChaseWindow, pygame

SAMPLE = Path(__file__).with_name("dogs_v1.json")
STEP = 0.34


@pytest.fixture(autouse=True)
def no_display(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)
    yield
    pygame.quit()


def ready_window(dogs):
    game = deadend.Game(dogs)
    window = ChaseWindow(game, PlaySettings(stage=game.stage), SaveSlot(Path("slot.json")))
    window.frame(1)
    return window


@pytest.fixture
def window():
    return ready_window("untrained")


def press(key):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))


def tap(key):
    press(key)
    pygame.event.post(pygame.Event(pygame.KEYUP, key=key))


def play_a_game(window):
    tap(pygame.K_UP)
    while not window.game.outcome:
        window.frame(5)
    while window.game.outcome:
        window.frame(1)
    window.frame(1)


@pytest.mark.parametrize("frames_a_second", [25, 60, 144])
def test_the_game_waits_for_a_key_and_then_keeps_its_pace(window, frames_a_second):
    game = window.game
    window.frame(10)
    assert game.steps == 0
    x, y = game.player
    press(pygame.K_UP)
    press(pygame.K_LEFT if x > 22 else pygame.K_RIGHT)
    for _ in range(frames_a_second):
        window.frame(1 / frames_a_second)
    assert game.steps == pytest.approx(60, abs=2)
    diagonal = game.seconds * game.stage.player_speed / 2**0.5
    assert (abs(game.player[0] - x), game.player[1] - y) == pytest.approx([diagonal] * 2, abs=0.01)


def test_a_round_has_a_clear_end_and_a_moment_to_get_ready(window):
    game = window.game
    press(pygame.K_UP)
    while not game.outcome:
        window.frame(0.25)
    window.frame(0.6)
    screen = pygame.display.get_surface()
    assert (
        pygame.mask.from_threshold(screen, scene.OUTCOME_COLOURS[game.outcome], [2] * 3).count()
        > 1500
    )
    while game.outcome:
        window.frame(0.1)
    window.frame(0.5)
    assert game.steps == 0
    window.frame(0.5)
    assert game.steps == 1


def test_on_the_papers_stage_a_tap_between_steps_counts_once():
    window = ready_window(SAMPLE)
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
    for (x, y), colour in zip(window.game.everyone, colours, strict=True):
        pixel = round(16 + x * 15), round(16 + (44 - y) * 15)
        assert pygame.display.get_surface().get_at(pixel) == pygame.Color(colour)


def test_the_dogs_learn_and_can_be_saved_and_loaded(window):
    tap(pygame.K_s)
    window.frame(0)
    first = deadend.load_dogs(window.slot.path)
    for _ in range(5):
        play_a_game(window)
    assert window.game.kills + window.game.wins == 5
    assert window.learner.dogs != first
    tap(pygame.K_l)
    window.frame(0)
    assert window.game.nets.tolist() == first.genomes and window.game.effort == first.effort


def test_leaving_saves_to_a_new_file(tmp_path, monkeypatch):
    monkeypatch.setattr("evoleven.deadend.ui.window.READY_SECONDS", 0)
    (tmp_path / "dogs.json").write_text("mine")
    deadend.evaluate(SAMPLE, games=1)
    pygame.display.init()
    press(pygame.K_UP)
    pygame.time.set_timer(pygame.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE), 300)
    game, saved = deadend.play(SAMPLE, stage={"step_limit": 1, "shortest_life": 0})
    assert (game.wins, saved.name) == (1, "dogs-2.json")
    assert len(deadend.load_dogs(saved).genomes) == 8
    assert (tmp_path / "dogs.json").read_text() == "mine"


def test_other_dogs_never_overwrite_a_save_file(tmp_path):
    deadend.load_dogs(SAMPLE).save("slot.json")
    with pytest.raises(EvolevenError, match="holds other dogs"):
        deadend.play("untrained", save="slot.json")


@pytest.mark.parametrize("case", ["edited", "spoilt", "written meanwhile", "other stage", "tested"])
def test_saving_never_destroys_dogs_that_this_sitting_did_not_go_on_from(tmp_path, case):
    saved, file = deadend.load_dogs(SAMPLE), tmp_path / "best.json"
    learnt = saved.model_copy(update={"effort": 0.5})
    if case != "written meanwhile":
        saved.save(file)
    slot = SaveSlot(file)
    if case in ("edited", "written meanwhile"):
        saved.model_copy(update={"effort": 0.9}).save(file)
    elif case == "spoilt":
        file.write_text("half an edit")
    elif case == "other stage":
        learnt = deadend.Learner(deadend.Game(saved, stage={"dog_count": 2})).dogs
    else:
        (tmp_path / "run.json").write_text("{}")
    before = file.read_text()
    for _ in range(2):
        slot.save(learnt)
    assert file.read_text() == before
    assert (slot.path.name, deadend.load_dogs(slot.path)) == ("best-2.json", learnt)


def test_a_save_file_is_carried_on_and_comes_back_if_deleted(tmp_path):
    saved, file = deadend.load_dogs(SAMPLE), tmp_path / "dogs.json"
    saved.save(file)
    slot = SaveSlot(file)
    for effort in 0.5, 0.6:
        slot.save(saved.model_copy(update={"effort": effort}))
        assert deadend.load_dogs(file).effort == effort
        file.unlink()
