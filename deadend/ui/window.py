"""The window in which a person flees from the dogs, while they learn.

A step is animated until the next is due, so the keys are read just as the picture has caught up
with the game. Learning is a small slice of every frame.
"""

import os
from pathlib import Path

from evoleven.base.errors import EvolevenError
from evoleven.deadend.game.dogs import load_dogs
from evoleven.deadend.game.stepping import Game
from evoleven.deadend.learn.learner import Learner
from evoleven.deadend.ui import scene
from evoleven.deadend.ui.saved_game import PlaySettings

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
try:
    import pygame
except ImportError:
    raise EvolevenError("the window needs pygame-ce: pip install 'evoleven[play]'") from None

FRAMES_A_SECOND = 60
PIXELS, PANEL_PIXELS = 600, 250
OUTCOME_SECONDS = 0.9
ARROWS = {pygame.K_UP: "up", pygame.K_DOWN: "down", pygame.K_LEFT: "left", pygame.K_RIGHT: "right"}
HELP = ("Arrows: run", "Space: pause", "S: save the dogs", "L: load them again", "Esc: leave")


class Window:
    """`slot` is the file that S writes and L reads. It is None when the dogs do not learn."""

    def __init__(self, game: Game, settings: PlaySettings, slot: Path | None) -> None:
        self.game, self.settings, self.slot = game, settings, slot
        self.learner = Learner(game, settings.band) if slot else None
        self.open, self.paused, self.notice = True, False, ""
        self._held: list[str] = []
        self._tapped: str | None = None
        self._before = scene.positions(game)
        self._since_step = 0.0
        self._score = game.score
        self._scene = scene.StagePicture(game.stage, PIXELS)
        self._screen = _open_screen((self._scene.size[0] + PANEL_PIXELS, PIXELS + 2 * scene.MARGIN))
        self._fonts = {size: pygame.font.Font(None, size) for size in (22, 28, 48)}

    def run(self) -> None:
        """Play until the person leaves, and save what the dogs have learnt."""
        clock = pygame.time.Clock()
        try:
            while self.open:
                self.frame(clock.tick(FRAMES_A_SECOND) / 1000)
        finally:
            pygame.quit()
            if self.game.kills + self.game.wins:
                self._save()

    def frame(self, seconds: float) -> None:
        for event in pygame.event.get():
            self._handle(event)
        if not self.paused:
            self._advance(seconds)
        if self.learner:
            self.learner.think()
        self._draw()

    def _handle(self, event: pygame.Event) -> None:
        key = getattr(event, "key", None)
        if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
            self.open = False
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.paused, self._held = self.game.steps > 0, []
        elif key in ARROWS:
            self._held = [move for move in self._held if move != ARROWS[key]]
            if event.type == pygame.KEYDOWN:
                self._held.append(ARROWS[key])
                self._tapped, self.paused = ARROWS[key], False
        elif event.type == pygame.KEYDOWN and key == pygame.K_SPACE:
            self.paused = not self.paused
        elif event.type == pygame.KEYDOWN and key in (pygame.K_s, pygame.K_l):
            try:
                self._save() if key == pygame.K_s else self._load()
            except EvolevenError as error:
                self.notice = str(error)

    def _advance(self, seconds: float) -> None:
        game, interval = self.game, 1 / self.settings.pace
        self._since_step += seconds
        if game.outcome:
            if self._since_step >= interval + OUTCOME_SECONDS:
                self._next_game()
        # A game waits for a fresh key press. After that the dogs wait for nobody.
        elif self._since_step >= interval if game.steps else self._tapped:
            # A tap counts even if the key is up again by the time of the step.
            move = self._tapped or (self._held[-1] if self._held else "stay")
            self._before, self._tapped, self._since_step = scene.positions(game), None, 0.0
            if game.step(move) and self.learner:
                self.learner.observe()

    def _next_game(self) -> None:
        self.game.restart(self.learner.dogs if self.learner else None)
        self._before, self._tapped, self._score = scene.positions(self.game), None, self.game.score

    def _save(self) -> None:
        self.notice = "These dogs do not learn."
        if self.learner and self.slot:
            self.learner.dogs.save(self.slot)
            self.notice = f"Saved {self.slot.name}"

    def _load(self) -> None:
        self.notice = "No dogs are saved yet."
        if self.slot and self.slot.exists():
            self.game.restart(load_dogs(self.slot))
            self.learner = Learner(self.game, self.settings.band)
            self._next_game()
            self.notice = f"Loaded {self.slot.name}"

    def _draw(self) -> None:
        share = min(self._since_step * self.settings.pace, 1)
        outcome = self.game.outcome if share == 1 else None
        places = scene.between(self._before, scene.positions(self.game), share)
        self._screen.fill(scene.BACKGROUND)
        for kind, colour, box in self._scene.shapes(places, outcome):
            draw = pygame.draw.rect if kind == "rectangle" else pygame.draw.ellipse
            draw(self._screen, colour, box)
        if outcome:
            self._banner(scene.OUTCOME_WORDS[outcome], 48, scene.OUTCOME_COLOURS[outcome])
        elif self.paused:
            self._banner("Paused", 48, scene.TEXT)
        elif not self.game.steps:
            self._banner("Reach the white exit. Press an arrow key to start.", 28, scene.TEXT)
        self._draw_panel()
        pygame.display.flip()

    def _banner(self, words: str, size: int, colour: str) -> None:
        text = self._fonts[size].render(words, True, colour)
        width = self._scene.size[0]
        self._screen.blit(text, text.get_rect(center=(max(width, text.width) // 2, PIXELS // 6)))

    def _draw_panel(self) -> None:
        game, score, (low, high) = self.game, self._score, self.settings.band
        figures = {
            "Kills": str(game.kills),
            "Escapes": str(game.wins),
            "Kill rate": f"{score.performance:.0f}%" if score else "-",
            "Interest": f"{score.interest:.2f}" if score else "-",
            "Steps left": str(game.stage.step_limit - game.steps),
        }
        left, right = self._scene.size[0] + 8, self._screen.width - scene.MARGIN
        for row, (name, value) in enumerate(figures.items()):
            top = 2 * scene.MARGIN + 40 * row
            self._screen.blit(self._fonts[28].render(name, True, scene.FAINT), (left, top))
            text = self._fonts[28].render(value, True, scene.TEXT)
            self._screen.blit(text, text.get_rect(topright=(right, top)))
        aim = f"The dogs learn, aiming to catch you in {low:g} to {high:g}% of games."
        notes = "\n".join([aim if self.learner else "The dogs do not learn.", "", *HELP])
        for words, colour, top in (notes, scene.FAINT, 260), (self.notice, scene.TEXT, 460):
            text = self._fonts[22].render(words, True, colour, wraplength=right - left)
            self._screen.blit(text, (left, top))


def _open_screen(size: tuple[int, int]) -> pygame.Surface:
    try:
        pygame.display.init()
        pygame.font.init()
        # Without a display SDL falls back on a driver that shows nothing, and nobody could leave.
        unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        if unseen and not os.environ.get("SDL_VIDEODRIVER"):
            raise EvolevenError("cannot open a window: there is no display")
        pygame.display.set_caption("Dead End")
        return pygame.display.set_mode(size)
    except pygame.error as error:
        raise EvolevenError(f"cannot open a window: {error}") from None
