"""Early formation files that hold a formula instead of samples. We sample it on a grid."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoleven.agent.rules.pitch import HALF_LENGTH, HALF_WIDTH, PITCH_MARGIN
from evoleven.agent.team.formation import Formation
from evoleven.agent.team.outside_formations.adopt import adopt
from evoleven.agent.team.outside_formations.rows import PLAYER_NUMBERS, Rows

_GRID = np.add.outer(
    np.linspace(-HALF_LENGTH, HALF_LENGTH, 25), 1j * np.linspace(-HALF_WIDTH, HALF_WIDTH, 17)
).ravel()

# A network sees and answers in fractions of the pitch with its margin.
_LENGTH = 2 * (HALF_LENGTH + PITCH_MARGIN)
_WIDTH = 2 * (HALF_WIDTH + PITCH_MARGIN)
_HIDDEN = 10
_HIDDEN_WEIGHTS = _HIDDEN * 3
_OUTPUT_WEIGHTS = 2 * (_HIDDEN + 1)


def read_attraction_form(rows: Rows) -> Formation:
    """UvA: each player has a home, and each role says how strongly the ball draws them from it."""
    players = []
    for number in PLAYER_NUMBERS:
        role, *home = rows.take(number, more=3)
        players.append((role, rows.place(home)))
    rules = {}
    while len(rows.peek()) > 1:
        role, *numbers = rows.take(more=6)
        rules[role] = rows.numbers(numbers)
    paths = []
    for role, place in players:
        if role not in rules:
            raise rows.error(f"the role {role[:40]!r} has no line of its own")
        pull_x, pull_y, stays_behind, least_x, most_x = rules[role]
        with np.errstate(over="ignore"):
            x = place.real + pull_x * _GRID.real
            y = np.clip(place.imag + pull_y * _GRID.imag, -HALF_WIDTH, HALF_WIDTH)
        x = np.clip(np.minimum(x, _GRID.real) if stays_behind else x, least_x, most_x)
        paths.append(x + 1j * y)
    return _sampled(rows, [role for role, _ in players], paths)


def read_network_form(rows: Rows) -> Formation:
    """BPN: a small neural network for each player, or the number of a player to mirror."""
    roles: list[str] = []
    networks: list[NDArray[np.float64]] = []
    paths = []
    for number in PLAYER_NUMBERS:
        [twin] = rows.numbers(rows.take("player", number, more=1))
        if twin > 0:
            if twin not in range(1, number):
                raise rows.error("a player can only mirror an earlier one")
            roles.append(roles[int(twin) - 1])
            networks.append(networks[int(twin) - 1])
        else:
            roles += rows.take("Role", more=1)
            weights = rows.take(more=_HIDDEN_WEIGHTS + _OUTPUT_WEIGHTS)
            networks.append(np.array(rows.numbers(weights)))
        # A central player, marked 0, is trained on one wing and mirrored on the other.
        mirrored = np.where(twin == 0, _GRID.imag > 0, twin > 0)
        places = _propagate(networks[-1], np.where(mirrored, _GRID.conj(), _GRID))
        paths.append(np.where(mirrored, places.conj(), places))
    rows.take("End")
    return _sampled(rows, roles, paths)


def _propagate(weights: NDArray[np.float64], balls: NDArray[Any]) -> NDArray[Any]:
    signal = np.array([balls.real / _LENGTH, balls.imag / _WIDTH]) + 0.5
    hidden, output = np.split(weights, [_HIDDEN_WEIGHTS])
    for layer in (hidden.reshape(_HIDDEN, -1), output.reshape(2, -1)):
        with np.errstate(over="ignore", invalid="ignore"):
            signal = 1 / (1 + np.exp(-(layer[:, :-1] @ signal + layer[:, -1:])))
    return (signal[0] - 0.5) * _LENGTH + 1j * (signal[1] - 0.5) * _WIDTH


def _sampled(rows: Rows, roles: list[str], paths: list[NDArray[Any]]) -> Formation:
    lineups = np.transpose(paths).round(2).tolist()
    return adopt(rows.path, [[role] for role in roles], _GRID.tolist(), lineups)
