"""Evaluation: from the constraints' noisy values to the winning candidates.

Each evaluator fills `Outcomes` and returns how many there are; `pick` then draws one.
"""

import math

import numpy as np

from otk.learning.kernel.state import (
    Contests,
    Floats,
    Outcomes,
    Records,
    Sample,
    State,
    Tableaux,
)
from otk.learning.kernel.chance import Generator, fill_gaussians, uniform
from otk.learning.kernel.compiling import inlined, reordered, vectorised
from otk.learning.kernel.ranking import ranked_winners
from otk.model.evaluation import MAX_EXPONENT

FEW = 16  # candidates, below which vectorising does not pay
_NEGLIGIBLE = 45.0  # exp(-45), even in 1000 samples, is below the resolution of a random number
_DECAYS = np.exp(-np.arange(64 * _NEGLIGIBLE + 1) / 64)


@vectorised
def copy(source: Floats, target: Floats) -> None:
    for k in range(len(source)):
        target[k] = source[k]


@vectorised
def perturb(state: State, noisy: Floats) -> None:
    """Add fresh noise to the current values."""
    tally, values, noise = state.tally, state.constraints.values, state.rules.noise
    if noise:
        if tally.gaussians < len(values):
            fill_gaussians(state.rng, state.gaussians)
            tally.gaussians = len(state.gaussians)
        tally.gaussians -= len(values)
    gaussians = state.gaussians[tally.gaussians :]
    for k in range(len(values)):
        noisy[k] = values[k] + noise * gaussians[k]


@inlined
def prepare(rules: Records, sample: Sample) -> None:
    """Take note of a sample's new values."""
    if rules.ranked:
        sample.ranking.known = False
    else:
        _weigh(rules, sample.values, sample.weights)


@vectorised
def _weigh(rules: Records, values: Floats, weights: Floats) -> None:
    if rules.exponential:
        excess = 0.0
        for value in values:
            excess = max(excess, value - MAX_EXPONENT)
        for k in range(len(values)):
            weights[k] = math.exp(values[k] - excess)
    else:
        for k in range(len(values)):
            weights[k] = max(values[k], rules.floor)


@inlined
def penalty(marks: Floats, candidate: int, weights: Floats) -> float:
    total = 0.0
    for k in range(len(weights)):
        total += weights[k] * marks[candidate, k]
    return total


@vectorised
def weigh_all(tableaux: Tableaux, start: int, stop: int, weights: Floats, out: Outcomes) -> None:
    """As `penalty` for a whole tableau: the same sums, in an order that vectorises."""
    columns, candidates, totals = tableaux.columns, out.candidates, out.odds
    for i in range(stop - start):
        candidates[i], totals[i] = start + i, 0.0
    whole = len(weights) - len(weights) % 4
    for k in range(0, whole, 4):
        a, b = columns[k, start:stop], columns[k + 1, start:stop]
        c, d = columns[k + 2, start:stop], columns[k + 3, start:stop]
        wa, wb, wc, wd = weights[k], weights[k + 1], weights[k + 2], weights[k + 3]
        for i in range(len(a)):
            totals[i] = totals[i] + wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i]
    for k in range(whole, len(weights)):
        a, wa = columns[k, start:stop], weights[k]
        for i in range(len(a)):
            totals[i] += wa * a[i]


@reordered
def _least(values: Floats, count: int) -> float:
    least: float = values[0]
    for i in range(count):
        least = values[i] if values[i] < least else least
    return least


@inlined
def _decay(x: float) -> float:
    """Return exp(-x) to within rounding, by a table and a short series: a call would cost more."""
    step = np.uint32(x * 64)
    r = step / 64 - x
    series = 1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720)))))
    return float(_DECAYS[step] * (1 + r * series))


@vectorised
def keep_best(outcomes: Outcomes, count: int, maxent: bool) -> int:
    """Given penalties in place of odds, keep the least, or in MaxEnt all that have a chance."""
    candidates, odds = outcomes.candidates, outcomes.odds
    least, kept = _least(odds, count), 0
    margin = _NEGLIGIBLE if maxent else 0.0
    unpredictable = maxent or count < FEW  # then storing in vain costs less than a branch
    for i in range(count):
        excess = odds[i] - least
        if unpredictable or excess <= margin:
            candidates[kept], odds[kept] = candidates[i], excess
            kept += excess <= margin
    for i in range(kept if maxent else 0):
        odds[i] = _decay(odds[i])
    return max(kept, 1)  # sums that overflowed compare with nothing


@inlined
def best_among(
    rules: Records,
    contests: Contests,
    c: int,
    tableaux: Tableaux,
    sample: Sample,
    out: Outcomes,
    maxent: bool,
) -> int:
    """Evaluate just the candidates of contest `c`."""
    if rules.ranked:
        return ranked_winners(contests, c, tableaux, sample, out.candidates)
    among = contests.members[contests.starts[c] : contests.starts[c + 1]]
    for i in range(len(among)):
        out.candidates[i] = among[i]
        out.odds[i] = penalty(tableaux.marks, among[i], sample.weights)
    return keep_best(out, len(among), maxent)


@inlined
def pick(rng: Generator, outcomes: Outcomes, count: int, maxent: bool) -> int:
    """Draw an outcome: by its odds in MaxEnt, and otherwise evenly among those tied."""
    i = 0
    if count > 1 and maxent:
        left = uniform(rng) * total_odds(outcomes, count) - outcomes.odds[0]
        while left >= 0 and i + 1 < count:
            i += 1
            left -= outcomes.odds[i]
    elif count > 1:
        i = int(uniform(rng) * count)
    return int(outcomes.candidates[i])


@reordered
def total_odds(outcomes: Outcomes, count: int) -> float:
    odds, total = outcomes.odds, 0.0
    for i in range(count):
        total += odds[i]
    return total
