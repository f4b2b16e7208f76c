"""Packs a game log, a player for it and its styles into one HTML page."""

import zlib
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from evoleven.agent.rules import pitch
from evoleven.arena.logs.game_log import GameLog, State
from evoleven.arena.logs.reader import read_log
from evoleven.arena.logs.stats import comparison, log_stats
from evoleven.base.outputs import MAKER, write_generated

STEPS_PER_METRE = 50

# The bits of a player's `marks` track, lowest first.
_MARKS = (State.STAND, State.GOALIE, State.KICK, State.TACKLE, State.YELLOW_CARD, State.RED_CARD)


def write_replay(log: Path, out: Path) -> None:
    write_generated(out, replay_page(read_log(log)))


def replay_page(log: GameLog) -> str:
    stats = log_stats(log)
    names = (log.names[0] or "Left", log.names[1] or "Right")
    tracks = _tracks(log)
    scoring = np.diff(log.goals, axis=0, prepend=log.goals[:1]) > 0
    match = {
        "names": names,
        "frames": len(log.time),
        "times": np.diff(log.time, prepend=0).tolist(),
        "modes": [[int(frame), log.mode[frame]] for frame in log.mode_changes()],
        "startingScore": log.goals[0].tolist(),
        "goals": [{"frame": frame, "side": side} for frame, side in np.argwhere(scoring).tolist()],
        "legends": [legend and legend.model_dump() for legend in log.legends],
        "pitch": {name: value for name, value in vars(pitch).items() if name.isupper()},
        "stepsPerMetre": STEPS_PER_METRE,
        "marks": {str(mark.name): 1 << bit for bit, mark in enumerate(_MARKS)},
        "tracks": [[name, len(track)] for name, track in tracks.items()],
        "packed": _packed(np.vstack(list(tracks.values()))),
    }
    pages = Environment(
        loader=PackageLoader(__package__, "web"), autoescape=True, undefined=StrictUndefined
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages.get_template("page.html").render(
        maker=MAKER, match=match, names=names, stats=stats, rows=comparison(stats)
    )


def _tracks(log: GameLog) -> dict[str, Any]:
    """Whole numbers, with a row for each ball or player and a column for each frame."""
    tracks: dict[str, Any] = {
        "ballX": log.ball.real * STEPS_PER_METRE,
        "ballY": log.ball.imag * STEPS_PER_METRE,
        "x": log.place.real * STEPS_PER_METRE,
        "y": log.place.imag * STEPS_PER_METRE,
        "body": log.body,
        "neck": log.neck,
        "view": log.view_width,
        "stamina": log.stamina,
        "marks": sum(log.flagged(mark) * np.int16(1 << bit) for bit, mark in enumerate(_MARKS)),
        "cell": log.cell,
        "action": log.action,
    }
    return {
        name: np.atleast_2d(np.clip(np.round(track), -(2**15), 2**15 - 1).astype("<i2").T)
        for name, track in tracks.items()
    }


def _packed(rows: Any) -> str:
    """Changes from frame to frame are small, so they compress far better than the values."""
    changes = np.diff(rows, prepend=np.int16(0))
    return b64encode(zlib.compress(changes.tobytes(), 2)).decode()
