"""The halves of a game, counted from 0. Those of extra time follow the normal ones."""

from evoleven.agent.rules.params import CYCLES_PER_SECOND, ServerParams
from evoleven.base.jit import inlined


@inlined
def cycles_in(server: ServerParams, halves: int) -> int:
    """The clock once that many halves have been played."""
    normal = min(halves, server.nr_normal_halfs)
    seconds = normal * server.half_time + (halves - normal) * server.extra_half_time
    return seconds * CYCLES_PER_SECOND


@inlined
def most_halves(server: ServerParams) -> int:
    return server.nr_normal_halfs + server.nr_extra_halfs
