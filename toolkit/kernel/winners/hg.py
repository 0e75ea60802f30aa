"""Evaluation by weights. Sums that are equal but for rounding tie, as in `model.optima`."""

import math

from otk.kernel import parts
from otk.kernel.build.compiling import compiled, inlined, reordered
from otk.kernel.outputs import penalty, rough_penalty
from otk.kernel.skipping.screening import STEPS
from otk.kernel.state import Floats, Matrix, Sample, State, signed
from otk.model.optima import ROUNDING

_HANDFUL = 16  # candidates, below which vectorising does not pay
_NEGLIGIBLE = 45.0  # exp(-45), even in 1000 samples, is below the resolution of a random number


def evaluate(state: State, t: int, sample: Sample) -> int:
    screen, out, weights = state.screen, state.outputs, sample.weights
    start, marks = state.tableaux.starts[t], state.tableaux.marks
    count = state.tableaux.starts[t + 1] - start
    state.tally.effort += (count + 8) * len(weights)
    near, reach = False, 0.0
    if screen.anchors[t].version and not state.rules.maxent:
        # Only the candidates whose half-spaces reach these weights can win.
        reach, losers = drift(state, t, weights) * (STEPS / state.rules.noise), screen.covers[2 * t]
        third = min(losers.start + losers.size // 3, len(screen.halves) - 1)
        near = count < _HANDFUL or screen.halves[third].level > reach
    if near:
        count = _weigh_near(state, t, reach, weights)
    elif count >= _HANDFUL:
        weigh_all(state, start, start + count, weights)
    else:
        for i in range(count):
            out.candidates[i], out.odds[i] = start + i, penalty(marks, start + i, weights)
    screen.anchors[t].waste += count
    return parts.keep_best(state, count, sample)


def evaluate_exponential(state: State, t: int, sample: Sample) -> int:
    """No weight is negative, so a bounded candidate matters only if one that bounds it does."""
    tableaux, weights = state.tableaux, sample.weights
    candidates, totals = state.outputs.candidates, state.outputs.odds
    start, stop = tableaux.contenders.starts[t], tableaux.contenders.starts[t + 1]
    state.tally.effort += (stop - start + 32) * len(weights)
    weigh_all(state, start, stop, weights)
    least = _least(totals, stop - start)
    margin = _NEGLIGIBLE if state.rules.maxent else _margin(state, weights, least)
    count = near = _keep_near(state, stop - start, least, margin)
    for i in range(near):
        leader, starts = candidates[i], tableaux.follower_starts
        candidates[i] = tableaux.contenders.members[leader]
        for c in tableaux.followers[starts[leader] : starts[leader + 1]]:
            candidates[count], totals[count] = c, penalty(tableaux.marks, signed(c), weights)
            count += 1
    state.screen.anchors[t].waste += count
    return parts.keep_best(state, count, sample)


def interpret(state: State, w: int, sample: Sample) -> int:
    word, out, marks = state.words.table[w], state.outputs, state.tableaux.marks
    parses = state.words.parses.members[word.start : word.stop]
    for i in range(len(parses)):
        out.candidates[i] = parses[i]
        out.odds[i] = penalty(marks, signed(parses[i]), sample.weights)
    return parts.keep_best(state, len(parses), sample)


@compiled
def weigh_all(state: State, start: int, stop: int, weights: Floats) -> None:
    """As `penalty` for a range of columns: the same sums, in an order that vectorises."""
    out, columns = state.outputs, state.tableaux.columns
    candidates, totals = out.candidates, out.odds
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


@compiled
def _weigh_near(state: State, t: int, reach: float, weights: Floats) -> int:
    marks, candidates, totals = state.tableaux.marks, state.outputs.candidates, state.outputs.odds
    count = 0
    for cover in state.screen.covers[2 * t : 2 * t + 2]:
        for half in state.screen.halves[cover.start : cover.start + cover.size]:
            if half.level > reach:
                break
            candidates[count] = half.rival
            totals[count] = rough_penalty(marks, signed(half.rival), weights)
            count += 1
    return count


@reordered
def drift(state: State, t: int, weights: Floats) -> float:
    """Measure how far these weights are from those at which tableau t's covers were built."""
    anchor, total = state.screen.anchor_weights[t], 0.0
    for k in range(len(weights)):
        total += (weights[k] - anchor[k]) * (weights[k] - anchor[k])
    return math.sqrt(total)


@reordered
def _least(values: Floats, count: int) -> float:
    least: float = values[0]
    for i in range(count):
        least = values[i] if values[i] < least else least
    return least


def keep_best(state: State, count: int, sample: Sample) -> int:
    candidates, totals, weights = state.outputs.candidates, state.outputs.odds, sample.weights
    least, best, kept = _least(totals, count), candidates[0], 0
    near = _keep_near(state, count, least, _margin(state, weights, least))
    for i in range(near):
        best = candidates[i] if totals[i] == least else best
    for i in range(near if near > 1 else 0):
        if totals[i] == least or _are_tied(state.tableaux.marks, candidates[i], best, weights):
            candidates[kept] = candidates[i]
            kept += 1
    return max(kept, 1)


@inlined
def _keep_near(state: State, count: int, least: float, margin: float) -> int:
    candidates, totals, near = state.outputs.candidates, state.outputs.odds, 0
    for i in range(count):
        if totals[i] - least <= margin:
            candidates[near], totals[near] = candidates[i], totals[i]
            near += 1
    return max(near, 1)  # sums that overflowed compare with nothing


@reordered
def _margin(state: State, weights: Floats, least: float) -> float:
    """Return the most by which a sum that ties with the `least` can exceed it."""
    if state.rules.additive:  # far less, if the winner obeys the heaviest constraints
        return 4 * ROUNDING * least
    total = 0.0
    for k in range(len(weights)):
        total += abs(weights[k])
    return float(4 * ROUNDING * state.rules.most_marks * total)


@inlined
def _are_tied(marks: Matrix, one: int, other: int, weights: Floats) -> bool:
    lead = size = 0.0
    for k in range(len(weights)):
        term = (marks[one, k] - marks[other, k]) * weights[k]
        lead, size = lead + term, size + abs(term)
    return abs(lead) <= ROUNDING * size


def keep_likely(state: State, count: int, sample: Sample) -> int:
    candidates, odds = state.outputs.candidates, state.outputs.odds
    least, kept = _least(odds, count), 0
    for i in range(count):  # storing in vain costs less than a branch
        excess = odds[i] - least
        candidates[kept], odds[kept] = candidates[i], excess
        kept += excess <= _NEGLIGIBLE
    _decay(odds[:kept])
    return max(kept, 1)  # sums that overflowed compare with nothing


@reordered
def _decay(excesses: Floats) -> None:
    """Turn each x into exp(-x), to 1e-12, by a series and squaring: unlike exp, this vectorises."""
    for i in range(len(excesses)):
        x = excesses[i] * (-1 / 512)
        y = 1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040 + x * (1 / 40320))))
        y = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * y)))
        for _ in range(9):
            y *= y
        excesses[i] = y
