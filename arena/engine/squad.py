"""Players' types, and their coming and going."""

from collections.abc import Callable

from evoleven.agent.rules.params import PLAYER_TYPES, PlayerType
from evoleven.agent.rules.pitch import HALF_WIDTH, LEFT, PLAYERS, RIGHT, TEAM_SIZE
from evoleven.arena.engine.chance import uniform
from evoleven.arena.engine.state import NO_ONE, GameState, Player
from evoleven.base.jit import inlined, kernel

LOWEST_TOP_SPEED = 0.75

Draw = Callable[[GameState, float, float], float]


@inlined
def number_of(index: int) -> int:
    return index % TEAM_SIZE + 1


@kernel
def draw_kind(game: GameState, kind: PlayerType, draw: Draw, kick_rand_factor: float) -> None:
    """Each gift has its linked drawback, by rcssserver's defaults and in its order of draws."""
    usual = game.kinds[0]
    while True:
        glide = draw(game, -0.1, 0.1)
        kind.player_decay = usual.player_decay + glide
        kind.inertia_moment = usual.inertia_moment + 25.0 * glide
        power = draw(game, -0.0012, 0.0008)
        kind.dash_power_rate = usual.dash_power_rate + power
        kind.stamina_inc_max = usual.stamina_inc_max - 6000.0 * power
        reach = draw(game, -0.1, 0.1)
        kind.kickable_margin = usual.kickable_margin + reach
        kind.kick_rand = usual.kick_rand + reach * kick_rand_factor
        if kind.kick_rand < 0.0:
            continue
        stamina = draw(game, 0.0, 50.0)
        kind.extra_stamina = usual.extra_stamina + stamina
        kind.effort_max = usual.effort_max - 0.004 * stamina
        kind.effort_min = usual.effort_min - 0.004 * stamina
        kind.catchable_area_l_stretch = draw(game, 1.0, 1.3)
        thrust = game.server.maxpower * kind.dash_power_rate * kind.effort_max
        top_speed = thrust / (1.0 - kind.player_decay)
        if LOWEST_TOP_SPEED < top_speed < kind.player_speed_max:
            return


@kernel
def set_up(game: GameState) -> None:
    """Draw the player types, and seat everyone on the bench, absent and of the default type."""
    for kind_id in range(PLAYER_TYPES):
        game.kinds[kind_id].kick_rand = game.server.kick_rand
        game.kinds[kind_id].foul_detect_probability = game.server.foul_detect_probability
        if kind_id > 0:
            draw_kind(game, game.kinds[kind_id], uniform, 1.0)
    for index in range(PLAYERS):
        game.players[index].side = LEFT if index < TEAM_SIZE else RIGHT
        give_kind(game, index, 0)
        leave(game, index)


@kernel
def give_kind(game: GameState, index: int, kind_id: int) -> None:
    player = game.players[index]
    player.kind_id = kind_id
    player.kind = game.kinds[kind_id]
    refresh(game, player)


@kernel
def assign_kinds(game: GameState, chosen: int = 0) -> None:
    """As at the first kick-off: each type once a team, from the lowest for the goalie.

    `chosen` has a bit for each player who keeps the type that a coach gave them.
    """
    for first in range(0, PLAYERS, TEAM_SIZE):
        used = kind_id = 0
        for index in range(first, first + TEAM_SIZE):
            used |= (chosen >> index & 1) << game.players[index].kind_id
        for goalies in (True, False):
            for index in range(first, first + TEAM_SIZE):
                player = game.players[index]
                if player.present and player.goalie == goalies and not chosen >> index & 1:
                    while used >> kind_id & 1:
                        kind_id += 1
                    give_kind(game, index, kind_id)
                    kind_id += 1


@kernel
def refresh(game: GameState, player: Player) -> None:
    player.stamina = game.server.stamina_max
    player.stamina_reserve = game.server.stamina_capacity
    player.recovery = 1.0
    player.effort = player.kind.effort_max


@kernel
def join(game: GameState, index: int, goalie: bool) -> None:
    game.players[index].present = True
    game.players[index].goalie = goalie


@kernel
def leave(game: GameState, index: int) -> None:
    player = game.players[index]
    player.present = False
    player.pos = complex(-3.0 * number_of(index) * player.side, -HALF_WIDTH - 3.0)
    player.vel = player.accel = 0j
    if game.holder == index:
        game.holder = NO_ONE
