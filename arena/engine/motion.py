"""One cycle of movement and of stamina."""

import math

from evoleven.agent.rules.params import ServerParams
from evoleven.agent.rules.pitch import HALF_LENGTH, POST_RADIUS
from evoleven.agent.rules.vectors import capped, dot, length, resized, squared, unit
from evoleven.arena.engine.chance import scatter
from evoleven.arena.engine.state import HIT_POST, GameState, Player
from evoleven.base.jit import inlined, kernel

# Slower than this is at rest. Speeds left to decay would become denormal, and slow to compute.
STANDSTILL = 1e-12


@inlined
def face_body(player: Player, body: float) -> None:
    player.body = body
    player.facing = unit(body)
    player.face = player.facing * player.gaze


@inlined
def _mirrored(vector: complex, normal: complex) -> complex:
    return vector - normal * (2.0 * dot(vector, normal))


@kernel
def _pass_post(
    goal_width: float, pos: complex, vel: complex, size: float
) -> tuple[complex, complex, bool]:
    """The place and velocity after a move near a goal line, and whether a post was hit."""
    post = complex(
        math.copysign(HALF_LENGTH - POST_RADIUS, pos.real),
        math.copysign(goal_width / 2 + POST_RADIUS, pos.imag),
    )
    radius = POST_RADIUS + size
    offset = pos - post
    inside = length(offset) < radius
    if inside:
        offset = resized(offset, radius)
        vel = _mirrored(vel, resized(offset, 1.0))
    closing = -dot(offset, vel)
    discriminant = closing * closing - squared(vel) * (squared(offset) - radius * radius)
    if closing > 0.0 and discriminant > 0.0:
        share = (closing - math.sqrt(discriminant)) / squared(vel)
        if share <= 1.0:
            contact = offset + vel * share
            vel = _mirrored(vel, resized(contact, 1.0))
            return post + contact + vel * (1.0 - share), vel, True
    return (post + offset if inside else pos) + vel, vel, inside


@inlined
def _travel(
    game: GameState, pos: complex, vel: complex, noise: float, size: float
) -> tuple[complex, complex, bool]:
    speed = length(vel)
    vel = vel + scatter(game, noise * speed) if speed > STANDSTILL else 0j
    if abs(pos.real) + (1.0 + noise) * speed + size < HALF_LENGTH - 2 * POST_RADIUS:
        return pos + vel, vel, False
    return _pass_post(game.server.goal_width, pos, vel, size)


@inlined
def move_ball(game: GameState) -> None:
    ball, server = game.ball, game.server
    if ball.accel != 0j:
        ball.vel = capped(
            ball.vel + capped(ball.accel, server.ball_accel_max), server.ball_speed_max
        )
        ball.accel = 0j
    ball.pos, vel, _ = _travel(game, ball.pos, ball.vel, server.ball_rand, server.ball_size)
    ball.vel = vel * server.ball_decay


@inlined
def move_player(game: GameState, player: Player) -> None:
    """The server caps speed only after a dash, but without one a player is always below the cap."""
    kind, server = player.kind, game.server
    vel = capped(player.vel + capped(player.accel, server.player_accel_max), kind.player_speed_max)
    player.accel = 0j
    player.pos, vel, hit = _travel(game, player.pos, vel, server.player_rand, kind.player_size)
    player.vel = vel * kind.player_decay
    if hit:
        player.events |= HIT_POST


@inlined
def recover_stamina(server: ServerParams, player: Player) -> None:
    kind, full = player.kind, server.stamina_max
    if player.stamina <= server.recover_dec_thr * full:
        player.recovery = max(player.recovery - server.recover_dec, server.recover_min)
    if player.stamina <= server.effort_dec_thr * full:
        player.effort = max(player.effort - server.effort_dec, kind.effort_min)
    if player.effort < kind.effort_max and player.stamina >= server.effort_inc_thr * full:
        player.effort = min(player.effort + server.effort_inc, kind.effort_max)
    gain = min(player.recovery * kind.stamina_inc_max, full - player.stamina)
    gain = min(gain, player.stamina_reserve)
    player.stamina += gain
    player.stamina_reserve -= gain
