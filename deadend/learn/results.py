"""What a finished run records of its dogs on fresh games: all that its report shows."""

import math
from itertools import islice
from typing import Any

import numpy as np

from evoleven.base.intervals import CONFIDENCE, Band, mean_band, share_band
from evoleven.deadend.game.dogs import Dogs
from evoleven.deadend.game.evaluation import ScoringSettings
from evoleven.deadend.game.films import films
from evoleven.deadend.game.measures import score
from evoleven.deadend.game.simulator import Endings
from evoleven.deadend.game.stage import Stage
from evoleven.deadend.game.stepping import OUTCOME_NAMES

LENGTH_BINS = 30
FILMS, FRAMES_A_SECOND = 6, 5


def intervals(endings: Endings, stage: Stage) -> dict[str, list[float | None]]:
    """Each measure with the ends of its 95% interval. Shares are in percent."""
    found = score(endings, stage)
    counts = {"performance": found.kills, "instant": found.instant_games, "time_up": found.time_ups}
    blocks = range(len(endings) % stage.block, len(endings), stage.block)
    interests = [score(endings[at : at + stage.block], stage).interest for at in blocks]
    bands = {
        **{name: 100 * np.array(share_band(count, found.games)) for name, count in counts.items()},
        "median_seconds": _median_band(endings["steps"] / stage.steps_per_second),
        "chase": mean_band(endings["chase"]),
        "interest": mean_band(interests or [found.interest]),
    }
    return {name: np.ma.masked_invalid(band).tolist() for name, band in bands.items()}


def _median_band(values: Any) -> Band:
    from scipy import stats

    return Band(np.median(values), *stats.quantile_test(values).confidence_interval(CONFIDENCE))


def lengths(endings: Endings, stage: Stage) -> dict[str, Any]:
    """For each outcome, how many games ended in each stretch of `bin_seconds`."""
    width = math.ceil(endings["steps"].max() / LENGTH_BINS)
    bins = (endings["steps"] - 1) // width
    counts = {
        name: np.bincount(bins[endings["outcome"] == outcome], minlength=bins.max() + 1).tolist()
        for outcome, name in OUTCOME_NAMES.items()
    }
    return {"bin_seconds": width / stage.steps_per_second, "counts": counts}


def games_to_watch(dogs: Dogs, settings: ScoringSettings) -> list[dict[str, Any]]:
    """The first few games, not the best. A path is "x,y;x,y;...", and the player's comes first."""
    return [
        {
            "outcome": film.outcome,
            "steps": " ".join(map(str, film.steps)),
            "paths": [
                ";".join(f"{x:.2f},{y:.2f}" for x, y in path)
                for path in zip(*film.frames, strict=True)
            ],
        }
        for film in islice(films(dogs, settings, FRAMES_A_SECOND), FILMS)
    ]
