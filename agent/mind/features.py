"""The paper's five features. Their values are numbered as `table.FEATURES` lists them."""

from evoleven.agent.beliefs.world import World
from evoleven.base.jit import inlined

OWN, RIVAL, MIDDLE = 0, 1, 2
ME, A_MATE, A_RIVAL, UNKNOWN = 0, 1, 2, 3


@inlined
def _band(world: World, x: float) -> int:
    edge = world.tuning.middle_width / 2
    return MIDDLE if abs(x) < edge else RIVAL if x > 0.0 else OWN


@inlined
def closest_to_ball(world: World) -> int:
    if not world.ball.known:
        return UNKNOWN
    if world.ball.distance <= min(world.mate_gap, world.rival_gap):
        return ME
    return A_MATE if world.mate_gap <= world.rival_gap else A_RIVAL


@inlined
def paper_cell(world: World, with_ball_place: bool) -> int:
    cell = 2 * (world.mates_ahead <= 0) + world.ball.kickable
    cell = 3 * cell + _band(world, world.me.pos.real)
    cell = 4 * cell + closest_to_ball(world)
    if with_ball_place:
        cell = 3 * cell + (_band(world, world.ball.pos.real) if world.ball.known else MIDDLE)
    return cell
