import numpy as np
import pytest
from scipy import stats

from evoleven.base.intervals import difference_band, mean_band, share_band

FIRST, SECOND = [1.0, 4.0, 2.5, 3.0, 7.0], [0.5, 0.7, 0.1]


def test_the_bands_are_students_and_welchs():
    assert mean_band(FIRST)[1:] == pytest.approx(stats.ttest_1samp(FIRST, 0).confidence_interval())
    welch = stats.ttest_ind(FIRST, SECOND, equal_var=False).confidence_interval()
    assert difference_band(FIRST, SECOND)[1:] == pytest.approx(welch)


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (0, 7), (3, 7), (7, 7), (60, 1000)])
def test_a_shares_band_is_clopper_and_pearsons(wins, games):
    assert share_band(wins, games)[1:] == pytest.approx(
        stats.binomtest(wins, games).proportion_ci()
    )


@pytest.mark.parametrize("samples", [[0.1], [0.1] * 2, [0.1] * 7])
def test_samples_that_agree_give_no_interval(samples):
    assert np.isnan([*mean_band(samples)[1:], *difference_band(samples, samples)[1:]]).all()


@pytest.mark.parametrize("games", [2, 3, 5, 10, 40])
@pytest.mark.parametrize("scoring", [(0.08, 0), (0.3, 0), (0.7, 0.4), (3, 2), (12, 0.1)])
def test_goal_differences_are_covered_however_few_the_games(games, scoring):
    ours, theirs = (np.random.default_rng(n).poisson(scoring[n], (games, 20_000)) for n in (0, 1))
    _, low, high = mean_band(ours - theirs, step=1)
    truth = scoring[0] - scoring[1]
    assert np.mean((low <= truth) & (truth <= high)) > 0.945


@pytest.mark.parametrize("games", [1, 2, 5, 20])
def test_a_share_is_covered_however_few_the_games(games):
    shares = np.linspace(0, 1, 201)
    bands = [share_band(wins, games) for wins in range(games + 1)]
    coverage = sum(
        stats.binom.pmf(wins, games, shares) * ((low <= shares) & (shares <= high))
        for wins, (_, low, high) in enumerate(bands)
    )
    assert coverage.min() >= 0.95
