"""The window in which a person flees from the dogs, while they learn.

The game keeps its own pace, whatever the frame rate. Each frame shows a moment between the last two
steps, so motion is smooth. Learning is a small slice of every frame.
"""

from evoleven.base.errors import EvolevenError
from evoleven.deadend.game.stage import Point
from evoleven.deadend.game.stepping import Game
from evoleven.deadend.learn.learner import Learner
from evoleven.deadend.ui import scene
from evoleven.deadend.ui.saved_game import PlaySettings, SaveSlot
from evoleven.deadend.ui.screen import ChaseScreen, pygame

FRAMES_A_SECOND = 60
READY_SECONDS, OUTCOME_SECONDS = 0.8, 1.3
# After a longer hitch the game goes on from where it was, and does not leap ahead.
LONGEST_FRAME_SECONDS = 0.1
ARROWS = {
    pygame.K_UP: (0, 1),
    pygame.K_DOWN: (0, -1),
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
}


class ChaseWindow:
    """`slot` is what S writes and L reads. It is None when the dogs do not learn."""

    def __init__(self, game: Game, settings: PlaySettings, slot: SaveSlot | None) -> None:
        self.game, self.settings, self.slot = game, settings, slot
        self.learner = Learner(game, settings.band) if slot else None
        self.open, self.paused, self.notice = True, False, ""
        self._held: list[int] = []
        self._tapped: list[int] = []
        self._since_step = 0.0
        self._screen = ChaseScreen(game, settings.band if slot else None)
        self._begin_round()

    def run(self) -> None:
        """Play until the person leaves, and save what the dogs have learnt."""
        clock = pygame.time.Clock()
        try:
            while self.open:
                self.frame(min(clock.tick(FRAMES_A_SECOND) / 1000, LONGEST_FRAME_SECONDS))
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
            self._held = [held for held in self._held if held != key]
            if event.type == pygame.KEYDOWN:
                self._held.append(key)
                self._tapped, self.paused = [key], False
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
        if not game.steps:
            # Once ready, a game waits for a key. After that the dogs wait for nobody.
            if self._since_step < READY_SECONDS:
                self._tapped = []
            elif self._held or self._tapped:
                self._since_step = 0.0
                self._step()
        while game.steps and not game.outcome and self._since_step >= interval:
            self._since_step -= interval
            self._step()
        if game.outcome and self._since_step >= interval + OUTCOME_SECONDS:
            game.restart(self.learner.dogs if self.learner else None)
            self._begin_round()

    def _step(self) -> None:
        self._before = self.game.everyone
        if self.game.step(self._move()):
            self._screen.note_ending()
            if self.learner:
                self.learner.observe()

    def _move(self) -> Point:
        """A tap counts even if the key is up again by the time of the step."""
        keys, self._tapped = [*self._held, *self._tapped], []
        # Of two keys that cannot both be obeyed, the later wins.
        x = y = 0
        for dx, dy in map(ARROWS.__getitem__, keys):
            x, y = (dx or x, dy or y) if self.game.stage.any_direction else (dx, dy)
        return x, y

    def _begin_round(self) -> None:
        self._before, self._since_step, self._tapped = self.game.everyone, 0.0, []

    def _save(self) -> None:
        self.notice = "These dogs do not learn."
        if self.learner and self.slot:
            self.slot.save(self.learner.dogs)
            self.notice = f"Saved {self.slot.path.name}"

    def _load(self) -> None:
        self.notice = "No dogs are saved yet."
        if self.slot and self.slot.path.exists():
            self.game.restart(self.slot.load())
            self.learner = Learner(self.game, self.settings.band)
            self._begin_round()
            self.notice = f"Loaded {self.slot.path.name}"

    def _draw(self) -> None:
        game, screen = self.game, self._screen
        share = min(self._since_step * self.settings.pace, 1)
        screen.draw_game(scene.between(self._before, game.everyone, share), ended=share == 1)
        if game.outcome and share == 1:
            screen.draw_ending(self._since_step / OUTCOME_SECONDS)
        elif self.paused:
            screen.draw_banner("Paused", "Press an arrow key to go on.")
        elif not game.steps:
            screen.draw_start(min(self._since_step / READY_SECONDS, 1))
        screen.draw_panel(self.notice)
        pygame.display.flip()
