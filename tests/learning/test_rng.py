"""The kernel's own random numbers, against numpy's and against theory."""

from itertools import pairwise

import numba
import numpy as np
import pytest
from scipy import stats
from significance import ALPHA, binomial

from otk.kernel.rng import bits, fill_gaussians, gaussian, gaussian_above, seeded, uniform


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


@numba.njit
def _others(rng, raw, shares, ahead):
    for i in range(len(raw)):
        raw[i] = bits(rng)
    for i in range(len(shares)):
        shares[i] = uniform(rng)
    rng[:] = 1
    fill_gaussians(rng, ahead)


@pytest.mark.slow
def test_the_bits_are_numpys_sfc64_and_gaussians_drawn_ahead_are_the_same():
    raw, shares, ahead, singly = np.empty(100, np.int64), *np.empty((3, 5000))
    _others(seeded(5), raw, shares, ahead)
    _fill(np.ones(4, np.uint64), -1.0, singly)
    assert raw.view(np.uint64).tolist() == np.random.SFC64(5).random_raw(100).tolist()
    assert stats.kstest(shares, "uniform").pvalue > ALPHA
    assert ahead.tolist() == singly.tolist()


@pytest.mark.slow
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
@pytest.mark.slow
def test_gaussians_above_a_bound(least):
    shares = stats.norm.sf(gaussians(100_000, least)) / stats.norm.sf(least)
    assert stats.kstest(shares, "uniform").pvalue > ALPHA
