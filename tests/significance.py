"""Statistical verdicts. A correct program fails any one of them with chance below ALPHA."""

from collections import Counter

import numpy as np
from scipy import stats

ALPHA = 1e-4


def binomial(count, trials, chance):
    """Whether `count` is a plausible number of successes."""
    law = stats.binom(trials, chance)
    return min(law.cdf(count), law.sf(count - 1)) > ALPHA / 2


def same_frequencies(one, other):
    """Whether two Counters may come from one distribution. Rare outcomes are pooled."""
    rows = [Counter(), Counter()]
    for outcome in one.keys() | other.keys():
        counts = one[outcome], other[outcome]
        rare = sum(counts) * min(one.total(), other.total()) < 10 * (one.total() + other.total())
        for row, count in zip(rows, counts, strict=True):
            row["rare" if rare else outcome] += count
    table = [[rows[0][outcome], rows[1][outcome]] for outcome in rows[0] + rows[1]]
    return len(table) < 2 or stats.chi2_contingency(table).pvalue > ALPHA


def same_samples(one, other):
    """Whether two tables of (runs, measures) agree in each measure's location and spread."""
    pooled = np.vstack([one, other])
    pooled = np.hstack([pooled, abs(pooled - np.median(pooled, axis=0))]).round(7)
    pooled = pooled[:, np.ptp(pooled, axis=0) > 0]
    if not pooled.size:
        return True
    p = stats.mannwhitneyu(pooled[: len(one)], pooled[len(one) :], method="asymptotic").pvalue
    return p.min() * len(p) > ALPHA
