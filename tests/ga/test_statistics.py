import numpy as np
import pytest

from evoleven.ga.report.factors import main_effects
from evoleven.ga.report.groups import compare, holm


def test_holms_correction_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_groups_that_do_not_overlap_get_the_exact_p():
    [test] = compare({"low": [1, 2, 3, 4], "high": [5, 6, 7, 8], "alone": [9]})
    assert test == ("low", "high", 0.0, pytest.approx(2 / 70))


def test_only_the_setting_that_has_an_effect_matters():
    scores = np.random.default_rng(1).normal(size=(2, 3, 10))
    scores[1] += 2
    real, idle = main_effects(scores)
    assert real.p < 0.001 < 0.05 < idle.p
    assert real.share == pytest.approx(0.5, abs=0.15)
    assert real.levels.mean == pytest.approx(scores.mean(axis=(1, 2)))
