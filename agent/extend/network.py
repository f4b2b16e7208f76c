"""A small neural network, whose weights are a team's params."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba.extending import register_jitable


@register_jitable
def network_size(layers: Sequence[int]) -> int:
    """How many weights `network` needs for layers of these sizes, inputs first."""
    size = 0
    for layer in range(1, len(layers)):
        size += (layers[layer - 1] + 1) * layers[layer]
    return size


@register_jitable
def network(weights: Any, layers: Sequence[int], inputs: Any) -> Any:
    """The last layer's values. Hidden layers use tanh. Each unit has its weights, then a bias."""
    values, at = np.asarray(inputs).astype(np.float64), 0
    if len(values) != layers[0]:
        raise ValueError("the first layer's size is not the number of inputs")
    if len(weights) < network_size(layers):
        raise ValueError("too few weights; give the team skills.network_size(layers) params")
    for layer in range(1, len(layers)):
        sums = np.zeros(layers[layer])
        for unit in range(len(sums)):
            for source in range(len(values)):
                sums[unit] += weights[at + source] * values[source]
            sums[unit] += weights[at + len(values)]
            at += len(values) + 1
        values = np.tanh(sums) if layer + 1 < len(layers) else sums
    return values
