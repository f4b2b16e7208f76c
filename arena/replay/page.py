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
from evoleven.arena.replay.minds import mind_facts, mind_tracks
from evoleven.base.outputs import MAKER, write_generated

STEPS_PER_METRE = 50

# The bits of a player's `marks` track, lowest first.
_MARKS = (State.STAND, State.GOALIE, State.KICK, State.TACKLE, State.YELLOW_CARD, State.RED_CARD)
_CALLS = {"offside": "Offside", "foul_charge": "Foul", "foul_push": "Foul"}
_CARDS = {State.YELLOW_CARD: "Yellow card", State.RED_CARD: "Red card"}


def write_replay(log: Path, out: Path) -> None:
    write_generated(out, replay_page(read_log(log)))


def replay_page(log: GameLog) -> str:
    stats, names = log_stats(log), _names(log)
    tracks = {name: _whole_rows(track) for name, track in (_tracks(log) | mind_tracks(log)).items()}
    scoring = np.diff(log.goals, axis=0, prepend=log.goals[:1]) > 0
    match = {
        "names": names,
        "frames": len(log.time),
        "times": np.diff(log.time, prepend=0).tolist(),
        "modes": [[int(frame), log.mode[frame]] for frame in log.mode_changes()],
        "startingScore": log.goals[0].tolist(),
        "goals": [{"frame": frame, "side": side} for frame, side in np.argwhere(scoring).tolist()],
        "offences": _offences(log),
        "minds": mind_facts(log),
        "pitch": {name: value for name, value in vars(pitch).items() if name.isupper()},
        "stepsPerMetre": STEPS_PER_METRE,
        "marks": {str(mark.name): 1 << bit for bit, mark in enumerate(_MARKS)},
        "tracks": [[name, *track.shape] for name, track in tracks.items()],
        "packed": _packed(list(tracks.values())),
    }
    pages = Environment(
        loader=PackageLoader(__package__, "web"), autoescape=True, undefined=StrictUndefined
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages.get_template("page.html").render(
        maker=MAKER, match=match, names=names, stats=stats, rows=comparison(stats)
    )


def _names(log: GameLog) -> tuple[str, str]:
    left, right = log.names[0] or "Left", log.names[1] or "Right"
    return (f"{left} (left)", f"{right} (right)") if left == right else (left, right)


def _offences(log: GameLog) -> list[dict[str, Any]]:
    """The referee's calls and cards, in order, each with the side that it is against."""
    found = []
    for frame in log.mode_changes().tolist():
        call, _, letter = log.mode[frame].rpartition("_")
        if call in _CALLS:
            found.append((frame, int(letter == "r"), _CALLS[call]))
    for card, words in _CARDS.items():
        shown = log.flagged(card)
        for player in np.flatnonzero(shown.any(0) & ~shown[0]).tolist():
            side, number = divmod(player, pitch.TEAM_SIZE)
            found.append((int(shown[:, player].argmax()), side, f"{words}, {number + 1}"))
    return [{"frame": frame, "side": side, "what": what} for frame, side, what in sorted(found)]


def _tracks(log: GameLog) -> dict[str, Any]:
    """Each has a row for each frame, and a column for each ball or player."""
    flags = {mark: log.flagged(mark) for mark in _MARKS}
    # A log shows a kick once the ball has left. The page shows it with the choice, a frame before.
    flags[State.KICK] = np.pad(flags[State.KICK][1:], [(0, 1), (0, 0)])
    return {
        "ballX": log.ball.real * STEPS_PER_METRE,
        "ballY": log.ball.imag * STEPS_PER_METRE,
        "x": log.place.real * STEPS_PER_METRE,
        "y": log.place.imag * STEPS_PER_METRE,
        "body": log.body,
        "neck": log.neck,
        "view": log.view_width,
        "stamina": log.stamina,
        "marks": sum(flag * np.int16(1 << bit) for bit, flag in enumerate(flags.values())),
    }


def _whole_rows(track: Any) -> Any:
    return np.atleast_2d(np.clip(np.round(track), -(2**15), 2**15 - 1).astype("<i2").T)


def _packed(tracks: list[Any]) -> str:
    """Changes along a row are small, so they compress far better than the values."""
    changes = (np.diff(rows, prepend=np.int16(0)).tobytes() for rows in tracks)
    return b64encode(zlib.compress(b"".join(changes), 2)).decode()
