"""The chance that noise makes each candidate win, in a form that a search can climb."""

from collections.abc import Iterator

import numpy as np
from scipy.special import log_ndtr, ndtr

from otk.model.framework import Framework
from otk.model.grammar import Floats
from otk.model.optima import ROUNDING, weights
from otk.statistics.maxent.observations import Stretches

NOISE = 2.0
_CELLS = 500_000  # candidates times draws, at a time


def weighted_pairs(margins: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Return Noisy HG's chance for the first of two candidates, and its gradient, for each row.

    `margins` are the rival's marks less its own. A sum of normal noises is normal.
    """
    spreads = NOISE * np.linalg.norm(margins, axis=1, keepdims=True)
    scaled = margins / np.where(spreads > 0, spreads, 1)
    leads = scaled @ values
    return ndtr(leads), np.exp(_log_density(leads))[:, None] * scaled


def ranked_pairs(margins: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The same for Stochastic OT, where it wins if the highest constraint that cares prefers it.

    That is an integral over the height of that constraint, and so smooth that a sum is exact.
    """
    step = 0.2
    heights = np.arange(values.min() / NOISE - 9, values.max() / NOISE + 9, step)
    distances = heights - values[:, None] / NOISE
    below = log_ndtr(distances)
    hazards = np.exp(_log_density(distances) - below)
    for_it, against = (margins > 0) * 1.0, (margins < 0) * 1.0
    none_higher = np.exp((for_it + against) @ below) * step
    wins, losses = none_higher * (for_it @ hazards), none_higher * (against @ hazards)
    gradient = (for_it * (losses @ hazards.T) - against * (wins @ hazards.T)) / NOISE
    chances = np.where(against.any(axis=1), wins.sum(axis=1), np.where(for_it.any(axis=1), 1, 0.5))
    return chances, gradient


def winners(
    marks: Floats, tableaux: Stretches, draws: Floats, framework: Framework
) -> Iterator[Floats]:
    """Yield (candidates, some draws) of noisy values: 1 for a winner, which ties share."""
    for some in np.array_split(draws, -(-len(draws) * len(marks) // _CELLS)):
        alive = np.ones((len(marks), len(some)), dtype=bool)
        for penalties, slack in _penalties(marks, some, framework):
            penalties[~alive] = np.inf
            best = np.minimum.reduceat(penalties, tableaux.starts)
            alive = penalties <= tableaux.spread(best + slack)
        shares = alive.astype(float)
        yield shares / tableaux.spread(tableaux.sums(shares))


def _penalties(
    marks: Floats, draws: Floats, framework: Framework
) -> Iterator[tuple[Floats, Floats | float]]:
    """Yield penalties that decide in turn, each with the difference that counts as none."""
    if framework != Framework.OT:
        sizes = weights(draws, framework).T
        yield marks @ sizes, 0.0 if framework.is_exponential else ROUNDING * abs(sizes).sum(axis=0)
        return
    # A ranking is a weighting by powers of a large base, as far as a float has digits for them.
    levels = np.column_stack([np.unique(column, return_inverse=True)[1] for column in marks.T])
    base = max(levels.max() + 1.0, 2.0)
    digits, ranks = int(52 / np.log2(base)), (-draws).argsort().argsort().T
    for top in range(0, len(ranks), digits):
        powers = np.zeros(len(ranks))
        powers[top : top + digits] = base ** np.arange(digits)[::-1][: len(ranks) - top]
        yield levels @ powers[ranks], 0.0


def _log_density(x: Floats) -> Floats:
    return np.asarray(-(x**2) / 2 - np.log(2 * np.pi) / 2)
