"""Evaluation: from the constraints' noisy values to the winning candidates.

Each evaluator fills `Outcomes` and returns how many there are; `pick` then draws one.
"""

import math

from numba.cpython.unsafe.numbers import trailing_zeros

from otk.learning.kernel.arrays import (
    MEMOS,
    Contests,
    Floats,
    Outcomes,
    Positions,
    Records,
    Sample,
    State,
    Tableaux,
)
from otk.learning.kernel.chance import Generator, fill_gaussians, uniform
from otk.learning.kernel.compiling import compiled, inlined, reordered, vectorised
from otk.model.evaluation import MAX_EXPONENT

PLANES = 5  # are filtered in one go, which is enough for 32 different counts of marks
_NEGLIGIBLE = 45.0  # exp(-45), even in 1000 samples, is below the resolution of a random number


@inlined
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


@vectorised
def _rank(sample: Sample) -> None:
    """Place the constraints by counting those above each, which takes no unpredictable branch."""
    values, places = sample.values, sample.places
    count, key, total = len(values), 0, 0
    for k in range(count):
        above = 0
        for j in range(count):
            above += values[j] > values[k]
        places[k] = above
        key, total = key << 4 | above, total + above
    strict = count
    if 2 * total < count * (count - 1):  # tied constraints were put in one place
        for k in range(count):
            above = earlier = 0
            for j in range(count):
                above += values[j] > values[k]
                earlier += (values[j] == values[k]) & (j < k)
            places[k] = above + earlier
            strict = min(strict, above) if earlier else strict
    sample.ranking.strict = strict
    sample.ranking.key = key if strict == count <= 16 else 0


@inlined
def put_in_order(sample: Sample) -> None:
    order, places = sample.order, sample.places
    for k in range(len(order)):
        order[places[k]] = k


@inlined
def is_in_order(sample: Sample) -> bool:
    """Whether the order, found for earlier values, had no ties and is still right."""
    values, order = sample.values, sample.order
    holds = bool(sample.ranking.strict == len(order))
    for i in range(len(order) - 1):
        holds &= values[order[i]] > values[order[i + 1]]
    return holds


@inlined
def prepare(rules: Records, sample: Sample) -> None:
    """Turn a sample's values into places in a ranking, or into weights."""
    if rules.ranked:
        _rank(sample)
    else:
        _weigh(rules, sample.values, sample.weights)


@compiled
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
def ranked_winners(
    contests: Contests, c: int, marks: Floats, sample: Sample, best: Positions
) -> int:
    """A struggling learner meets the same few rankings again and again, so remember winners."""
    key = sample.ranking.key
    memo = contests.memos[
        ((key + c) * 0x2545F4914F6CDD1D + c * 0x1E3779B97F4A7C15) >> 48 & (MEMOS - 1)
    ]
    if key and memo.key == key and memo.contest == c:
        best[0] = memo.winner
        return 1
    count = _filter(contests, c, marks, sample, best)
    if count == 1:
        memo.key, memo.contest, memo.winner = key, c, best[0]
    return count


@compiled
def _filter(contests: Contests, c: int, marks: Floats, sample: Sample, best: Positions) -> int:
    """Filter 64 candidates at a time as bits: each plane keeps those with a 0, if any has."""
    put_in_order(sample)
    order, first, count = sample.order, contests.starts[c], 0
    for block in range(contests.block_starts[c], contests.block_starts[c + 1]):
        planes, left = contests.planes[block], contests.starts[c + 1] - first
        alive = -1 if left >= 64 else (1 << left) - 1
        for i in range(sample.ranking.strict):  # below that, marks must be pooled
            if alive & (alive - 1) == 0:
                break
            plane = planes[order[i]]
            for b in range(len(plane) // PLANES):
                alive = _fewest(_fewest(alive, plane[5 * b]), plane[5 * b + 1])
                alive = _fewest(_fewest(alive, plane[5 * b + 2]), plane[5 * b + 3])
                alive = _fewest(alive, plane[5 * b + 4])
        while alive:
            candidate = contests.members[first + trailing_zeros(alive)]
            count = offer(marks, sample, best, count, candidate)
            alive &= alive - 1
        first += 64
    return count


@inlined
def _fewest(alive: int, plane: int) -> int:
    kept = alive & ~plane
    return kept if kept else alive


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


@vectorised
def keep_best(outcomes: Outcomes, count: int, maxent: bool) -> int:
    """Given penalties in place of odds, keep the least, or in MaxEnt all that have a chance."""
    candidates, odds = outcomes.candidates, outcomes.odds
    least, kept = _least(odds, count), 0
    limit = least + _NEGLIGIBLE if maxent else least
    for i in range(count):
        if not odds[i] > limit:
            excess = odds[i] - least
            candidates[kept] = candidates[i]
            odds[kept] = math.exp(-excess) if excess > 0 else 1.0
            kept += 1
    return kept


@inlined
def best_among(
    rules: Records,
    contests: Contests,
    c: int,
    marks: Floats,
    sample: Sample,
    out: Outcomes,
    maxent: bool,
) -> int:
    """Evaluate just the candidates of contest `c`."""
    if rules.ranked:
        return ranked_winners(contests, c, marks, sample, out.candidates)
    among = contests.members[contests.starts[c] : contests.starts[c + 1]]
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
