"""Evaluation: from the constraints' noisy values to the winning candidates.

Each evaluator fills `Outcomes` and returns how many there are; `pick` then draws one.
"""

import math

from numba.cpython.unsafe.numbers import trailing_zeros

from otk.learning.kernel.arrays import (
    Floats,
    Outcomes,
    Positions,
    Records,
    Sample,
    Tableaux,
)
from otk.learning.kernel.chance import Generator, gaussian, uniform
from otk.learning.kernel.compiling import compiled, inlined
from otk.model.evaluation import MAX_EXPONENT

_NEGLIGIBLE = 45.0  # exp(-45), even in 1000 samples, is below the resolution of a random number


@compiled
def perturb(rng: Generator, values: Floats, noise: float, noisy: Floats) -> None:
    for k in range(len(values)):
        noisy[k] = values[k] + noise * gaussian(rng) if noise else values[k]


@compiled
def prepare(rules: Records, sample: Sample, guess: Positions) -> None:
    """Turn a sample's values into its order (nearly `guess`, so sort by insertion) or weights."""
    values, order, weights = sample
    if rules.ranked:
        for i in range(len(values)):
            k = guess[i]
            j = i
            while j > 0 and values[order[j - 1]] < values[k]:
                order[j] = order[j - 1]
                j -= 1
            order[j] = k
    elif rules.exponential:
        excess = 0.0
        for value in values:
            excess = max(excess, value - MAX_EXPONENT)
        for k in range(len(values)):
            weights[k] = math.exp(values[k] - excess)
    else:
        for k in range(len(values)):
            weights[k] = max(values[k], rules.floor)


@inlined
def offer(marks: Floats, sample: Sample, best: Positions, count: int, candidate: int) -> int:
    """Set a candidate against the `count` best so far in OT, pooling equal constraints."""
    values, order = sample.values, sample.order
    pooled = 0.0
    for i in range(len(order) if count else 0):
        k = order[i]
        pooled += marks[candidate, k] - marks[best[0], k]
        if pooled and (i + 1 == len(order) or values[order[i + 1]] != values[k]):
            break
    if pooled > 0:
        return count
    place = 0 if pooled < 0 else count
    best[place] = candidate
    return place + 1


@inlined
def ranked_winners(tableaux: Tableaux, t: int, sample: Sample, best: Positions) -> int:
    """Filter 64 contenders at a time as bits: each plane keeps those with a 0, if any has."""
    values, order = sample.values, sample.order
    first, stop = tableaux.contender_starts[t], tableaux.contender_starts[t + 1]
    count = 0
    for b in range(tableaux.block_starts[t + 1] - tableaux.block_starts[t]):
        planes = tableaux.planes[tableaux.block_starts[t] + b]
        left = stop - first - 64 * b
        alive = -1 if left >= 64 else (1 << left) - 1
        for i in range(len(order)):
            k = order[i]
            if alive & (alive - 1) == 0 or (
                i + 1 < len(order) and values[order[i + 1]] == values[k]
            ):
                break  # one is left, or marks must be pooled
            for depth in range(tableaux.depths[t]):
                kept = alive & ~planes[k, depth]
                alive = kept if kept else alive
        while alive:
            candidate = tableaux.contenders[first + 64 * b + trailing_zeros(alive)]
            count = offer(tableaux.marks, sample, best, count, candidate)
            alive &= alive - 1
    return count


@inlined
def penalty(marks: Floats, candidate: int, weights: Floats) -> float:
    total = 0.0
    for k in range(len(weights)):
        total += weights[k] * marks[candidate, k]
    return total


@compiled
def weigh_all(columns: Floats, start: int, stop: int, weights: Floats, totals: Floats) -> None:
    """As `penalty` for a whole tableau: the same sums, in an order that vectorises."""
    for i in range(stop - start):
        totals[i] = 0.0
    for k in range(len(weights)):
        column, weight = columns[k, start:stop], weights[k]
        for i in range(len(column)):
            totals[i] += weight * column[i]


@compiled
def keep_best(outcomes: Outcomes, count: int, maxent: bool) -> int:
    """Given penalties in place of odds, keep the least, or in MaxEnt all that have a chance."""
    candidates, odds = outcomes
    least = odds[0]
    for i in range(count):
        least = odds[i] if odds[i] < least else least
    kept = 0
    for i in range(count):
        excess = odds[i] - least
        if not excess > (_NEGLIGIBLE if maxent else 0.0):
            candidates[kept] = candidates[i]
            odds[kept] = math.exp(-excess) if excess > 0 else 1.0
            kept += 1
    return kept


@compiled
def best_among(
    rules: Records, marks: Floats, among: Positions, sample: Sample, out: Outcomes, maxent: bool
) -> int:
    """Evaluate just the candidates `among`."""
    if rules.ranked:
        count = 0
        for candidate in among:
            count = offer(marks, sample, out.candidates, count, candidate)
        return count
    for i in range(len(among)):
        out.candidates[i] = among[i]
        out.odds[i] = penalty(marks, among[i], sample.weights)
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


@inlined
def total_odds(outcomes: Outcomes, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += outcomes.odds[i]
    return total
