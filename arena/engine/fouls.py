"""Fouls and cards. As rcssserver is set by default, only a second yellow card sends anyone off."""

from evoleven.agent.rules.modes import Mode, is_shoot_out
from evoleven.agent.rules.physics import kick_reach
from evoleven.agent.rules.pitch import NOBODY, PLAYERS
from evoleven.agent.rules.vectors import dot, resized, seen_from, squared
from evoleven.arena.engine.calls import announce, award
from evoleven.arena.engine.chance import happens
from evoleven.arena.engine.shoot_out import call_penalty_foul
from evoleven.arena.engine.spots import outside_goal_area, outside_penalty_area
from evoleven.arena.engine.squad import leave, number_of
from evoleven.arena.engine.state import SENT_OFF, GameState, News, Player
from evoleven.arena.engine.touches import judge_touch
from evoleven.base.jit import inlined, kernel


@inlined
def can_kick(game: GameState, player: Player) -> bool:
    reach = kick_reach(game.server, player.kind)
    return player.present and squared(game.ball.pos - player.pos) <= reach * reach


@kernel
def _tackled_from_behind(game: GameState, tackler: Player, victim: Player) -> bool:
    """The victim was running with the ball, between it and the tackler."""
    to_ball = game.ball.pos - tackler.pos
    line = resized(to_ball, 1.0)
    offset = seen_from(victim.pos - tackler.pos, line)
    return (
        game.steps - victim.dashed_at <= 1
        and squared(offset) <= squared(to_ball)
        and offset.real >= 0.0
        and abs(offset.imag) <= victim.kind.player_size + tackler.kind.player_size
        and dot(victim.facing, line) >= 0.0
    )


@kernel
def send_off(game: GameState, index: int) -> None:
    game.players[index].cards = SENT_OFF
    announce(game, News.RED_CARD.value, game.players[index].side, number_of(index))
    leave(game, index)


@kernel
def book(game: GameState, index: int) -> None:
    player = game.players[index]
    player.cards += 1
    announce(game, News.YELLOW_CARD.value, player.side, number_of(index))
    if player.cards == SENT_OFF:
        send_off(game, index)


@kernel
def _notice_foul(game: GameState, tackler: Player, on_purpose: bool) -> tuple[bool, bool]:
    """Bring down the victims. Returns whether the referee sees a foul, and one worth a card."""
    called = booked = False
    for other in range(PLAYERS):
        victim = game.players[other]
        if victim.side == tackler.side or not can_kick(game, victim):
            continue
        if on_purpose:
            victim.fouled_until = game.steps + game.server.foul_cycles
            victim.busy_until = max(victim.busy_until, victim.fouled_until)
        dangerous = _tackled_from_behind(game, tackler, victim)
        if (on_purpose or dangerous) and happens(game, tackler.kind.foul_detect_probability):
            called = True
            booked = booked or (on_purpose and dangerous)
    return called, booked


@kernel
def judge_tackle(game: GameState, index: int, force: float, on_purpose: bool) -> None:
    """A tackle of that force has won the ball."""
    tackler = game.players[index]
    if is_shoot_out(game.mode):
        if game.mode > Mode.PENALTY_TAKEN:
            return
        if _notice_foul(game, tackler, on_purpose)[0]:
            call_penalty_foul(game, tackler.side)
        else:
            judge_touch(game, index, force, True)
        return
    judge_touch(game, index, force, True)
    called, booked = _notice_foul(game, tackler, on_purpose)
    if called:
        spot = outside_penalty_area(outside_goal_area(tackler.pos, NOBODY), -tackler.side)
        award(game, Mode.FOUL_CHARGE.value, tackler.side, spot)
    if booked:
        book(game, index)
