"""A module may load data, such as weights, which then changes while the module does not."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import evoleven
from evoleven.agent.extend.extension import load_extension

MODULE = """
import pathlib, numpy, evoleven
WEIGHTS = numpy.load(pathlib.Path(__file__).with_name("weights.npz"))["weights"]

@evoleven.feature
def is_eager(world):
    return WEIGHTS[0] > 0

@evoleven.fitness
def weight(result):
    return WEIGHTS[0]
"""
TINY = {"population": 2, "offspring": 1, "generations": 0, "half_time": 5, "test_games": 2}


def test_new_weights_play_and_old_ones_are_never_swapped_for_them(tmp_path):
    (module := tmp_path / "mine.py").write_text(MODULE)
    options = {"modules": [module], "workers": 1, "report": False, **TINY}
    for weight in 0, 1:
        np.savez(tmp_path / "weights.npz", weights=[float(weight)])
        result = evoleven.evolve(tmp_path / str(weight), **options).result
        assert result["fresh_fitness"] == weight
        by_value = np.reshape(result["visits"], (-1, 2)).sum(axis=0)
        assert by_value[weight] > by_value[1 - weight] == 0
    with pytest.raises(evoleven.EvolevenError, match="data loaded there, changed"):
        evoleven.evolve(tmp_path / "0", resume=True, **options)

    sent = pickle.dumps(load_extension([module]))
    np.savez(tmp_path / "weights.npz", weights=[2.0])
    worker = [sys.executable, "-c", "import pickle, sys; pickle.load(sys.stdin.buffer).features"]
    assert b"other values" in subprocess.run(worker, input=sent, capture_output=True).stderr
