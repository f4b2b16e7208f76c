"""What the window shows."""

import os
from collections import deque

from evoleven.base.errors import EvolevenError
from evoleven.deadend.game.stage import Point
from evoleven.deadend.game.stepping import Game
from evoleven.deadend.ui import scene

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
try:
    import pygame as pygame
except ImportError:
    raise EvolevenError("the window needs pygame-ce: pip install 'evoleven[play]'") from None

PIXELS, PANEL_PIXELS, LEAST_HEIGHT = 660, 240, 580
SMALL, MEDIUM, LARGE = 22, 28, 60
TAIL_FRAMES, RING_PIXELS = 30, 50
SHOWN_ROUNDS, ROUNDS_IN_A_ROW = 20, 10
HELP = ("Arrows: run", "Space: pause", "S: save the dogs", "L: load them again", "Esc: leave")


class ChaseScreen:
    """`band` is None when the dogs do not learn."""

    def __init__(self, game: Game, band: tuple[float, float] | None) -> None:
        self._game, self._band = game, band
        self._picture = scene.StagePicture(game.stage, PIXELS)
        width, height = self._picture.size
        self._surface = _open_surface((width + PANEL_PIXELS, max(height, LEAST_HEIGHT)))
        self._fonts = {size: pygame.font.Font(None, size) for size in (SMALL, MEDIUM, LARGE)}
        self._surface.fill(scene.BACKGROUND)
        for _, colour, box in self._picture.scenery():
            pygame.draw.rect(self._surface, colour, box)
        self._scenery = self._surface.copy()
        self._tails: deque[list[Point]] = deque(maxlen=TAIL_FRAMES)
        self._outcomes: deque[str] = deque(maxlen=SHOWN_ROUNDS)
        self._score = game.score

    def note_ending(self) -> None:
        self._outcomes.append(str(self._game.outcome))
        self._score = self._game.score

    def draw_game(self, everyone: list[Point], ended: bool) -> None:
        picture, surface = self._picture, self._surface
        surface.blit(self._scenery)
        pixels = list(map(picture.pixel, everyone))
        if not self._game.steps:
            self._tails.clear()
        if not self._tails or pixels != self._tails[-1]:
            self._tails.append(pixels)
        for number, tail in enumerate(zip(*self._tails, strict=True)):
            if len(tail) > 1:
                faded = pygame.Color(scene.DOG if number else scene.PLAYER).lerp(scene.FIELD, 0.6)
                pygame.draw.lines(surface, faded, False, tail, 4)
        *dogs, player = picture.figures(everyone, self._game.outcome if ended else None)
        for _, colour, box in dogs:
            pygame.draw.rect(surface, colour, box, border_radius=3)
        pygame.draw.aacircle(surface, player.colour, pixels[0], player.box[2] / 2)

    def draw_start(self, readiness: float) -> None:
        """A ring closes on the player, whose start is new each round."""
        self._ring(scene.PLAYER, 1 - readiness)
        if readiness < 1:
            self.draw_banner("Get ready", "You are the blue circle.")
        else:
            self.draw_banner("Go!", "Run to a white exit with the arrow keys.")

    def draw_ending(self, progress: float) -> None:
        outcome = str(self._game.outcome)
        self._ring(scene.OUTCOME_COLOURS[outcome], min(3 * progress, 1))
        unit = (
            f"{self._game.seconds:.1f} seconds" if self._has_clock else f"{self._game.steps} steps"
        )
        self.draw_banner(
            scene.OUTCOME_WORDS[outcome], f"after {unit}", scene.OUTCOME_COLOURS[outcome]
        )

    def draw_banner(self, title: str, words: str, colour: str = scene.TEXT) -> None:
        """Across the middle of the stage, or where it does not hide the player."""
        width, height = self._picture.size
        card = pygame.Surface((400, 104), pygame.SRCALPHA)
        backing = pygame.Color(scene.BACKGROUND)
        pygame.draw.rect(card, (*backing[:3], 220), card.get_rect(), border_radius=12)
        for line, size, ink, y in (title, LARGE, colour, 40), (words, SMALL, scene.TEXT, 80):
            text = self._fonts[size].render(line, True, ink)
            card.blit(text, text.get_rect(center=(card.width // 2, y)))
        place = card.get_rect(center=(max(width, card.width) // 2, height // 2))
        player = self._picture.pixel(self._game.player)
        if place.inflate(RING_PIXELS, 2 * RING_PIXELS).collidepoint(player):
            place.y += 150 if player[1] < place.centery else -150
        self._surface.blit(card, place.clamp(self._surface.get_rect()))

    def draw_panel(self, notice: str) -> None:
        game, score, surface = self._game, self._score, self._surface
        steps_left = game.stage.step_limit - game.steps
        time_left = f"{steps_left / game.stage.steps_per_second:.1f} s"
        figures = {
            "Time left": time_left if self._has_clock else f"{steps_left} steps",
            "Caught": str(game.kills),
            "Got away": str(game.wins),
            "Kill rate": f"{score.performance:.0f}%" if score else "-",
            "Interest": f"{score.interest:.2f}" if score else "-",
            "Dogs' effort": "-" if game.nets is None else f"{game.effort:.0%}",
        }
        left, right = self._picture.size[0] + 8, surface.width - scene.MARGIN
        for row, (name, value) in enumerate(figures.items()):
            top = 2 * scene.MARGIN + 36 * row
            surface.blit(self._fonts[MEDIUM].render(name, True, scene.FAINT), (left, top))
            text = self._fonts[MEDIUM].render(value, True, scene.TEXT)
            surface.blit(text, text.get_rect(topright=(right, top)))
        for number, outcome in enumerate(self._outcomes):
            row, column = divmod(number, ROUNDS_IN_A_ROW)
            centre = left + 8 + 22 * column, 260 + 22 * row
            # Hollow for a kill, so that colour is not the only sign.
            pygame.draw.aacircle(
                surface, scene.OUTCOME_COLOURS[outcome], centre, 7, 2 * (outcome == "kill")
            )
        aim = "The dogs do not learn."
        if self._band:
            aim = "The dogs learn, aiming to catch you in {:g} to {:g}% of games.".format(
                *self._band
            )
        notes = "\n".join([aim, "", *HELP])
        for words, colour, top in (notes, scene.FAINT, 316), (notice, scene.TEXT, 490):
            text = self._fonts[SMALL].render(words, True, colour, wraplength=right - left)
            surface.blit(text, (left, top))

    @property
    def _has_clock(self) -> bool:
        return self._game.stage.steps_per_second > 1

    def _ring(self, colour: str, size: float) -> None:
        radius = self._picture.scale * self._game.stage.player_radius + 6 + RING_PIXELS * size
        pygame.draw.aacircle(
            self._surface, colour, self._picture.pixel(self._game.player), radius, 3
        )


def _open_surface(size: tuple[int, int]) -> pygame.Surface:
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
