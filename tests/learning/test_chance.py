"""The kernel's own random numbers, against numpy's and against theory."""

from itertools import pairwise

import numba
import numpy as np
import pytest
from scipy import stats
from significance import ALPHA, binomial

from otk.learning.kernel.chance import bits, gaussian, gaussian_above, seeded, uniform


@numba.njit
def _fill(rng, least, out):
    for i in range(len(out)):
        out[i] = gaussian(rng) if least < 0 else gaussian_above(rng, least)


def gaussians(count, least=-1.0):
    out = np.empty(count)
    _fill(seeded(1), least, out)
    return out


@pytest.fixture(scope="module")
def sample():
    return gaussians(10**7)


def test_the_bits_are_numpys_sfc64():
    rng = seeded(5)
    with np.errstate(over="ignore"):
        ours = [int(bits(rng)) % 2**64 for _ in range(100)]
        assert stats.kstest([uniform(rng) for _ in range(5000)], "uniform").pvalue > ALPHA
    assert ours == np.random.SFC64(5).random_raw(100).tolist()


def test_gaussians_fill_a_thousand_equal_bins(sample):
    counts = np.bincount((stats.norm.cdf(sample[: 4 * 10**6]) * 1000).astype(int))
    assert stats.chisquare(counts).pvalue > ALPHA


@pytest.mark.parametrize("sign", [1, -1])
def test_gaussian_tails(sample, sign):
    far = sign * sample[abs(sample) > 2.5]
    for low, high in pairwise([2.5, 3, 3.3, 3.65, 3.8, 4, 4.4, np.inf]):
        chance = stats.norm.sf(low) - stats.norm.sf(high)
        assert binomial(((low < far) & (far <= high)).sum(), len(sample), chance)


def test_successive_gaussians_are_independent(sample):
    for series in (sample[: 10**6], sample[: 10**6] ** 2):
        assert stats.pearsonr(series[::2], series[1::2]).pvalue > ALPHA


@pytest.mark.parametrize("least", [0.0, 0.125, 1.0, 3.65, 6.0])
def test_gaussians_above_a_bound(least):
    shares = stats.norm.sf(gaussians(100_000, least)) / stats.norm.sf(least)
    assert stats.kstest(shares, "uniform").pvalue > ALPHA
