"""Evaluation in OT. Constraints with equal values pool their marks.

A few candidates are simply compared. For many, it pays to rank the constraints first.
"""

import math

import numpy as np

from otk.kernel.build.compiling import compiled, inlined
from otk.kernel.build.references import count_above, either, lowest_bit
from otk.kernel.state import (
    FEW,
    PLANES,
    Floats,
    Matrix,
    Positions,
    Rivals,
    Sample,
    State,
    Tableaux,
    signed,
    unsigned,
)

_BOTTOM = np.int32(-(2**31))


def evaluate(state: State, t: int, sample: Sample) -> int:
    starts = state.tableaux.contenders.starts
    state.tally.effort += (starts[t + 1] - starts[t] + 8) * len(sample.values)
    return _best_of(state, state.tableaux.contenders, t, sample, 0)


def interpret(state: State, w: int, sample: Sample) -> int:
    return _best_of(state, state.words.parses, w, sample, 1)


@inlined
def _best_of(state: State, rivals: Rivals, c: int, sample: Sample, side: int) -> int:
    tableaux, best = state.tableaux, state.outputs.candidates
    start, stop = rivals.starts[c], rivals.starts[c + 1]
    if not sample.ranking.known:
        if stop - start <= 2 + len(sample.values) // 4:
            return _compare_all(tableaux, rivals.members[start:stop], sample, best)
        rank(sample)
    # A struggling learner meets the same few rankings again and again, so remember the winners.
    key = sample.ranking.key
    slot = ((key + c) * 0x2545F4914F6CDD1D + c * 0x1E3779B97F4A7C15) >> 48
    memo = state.memos[unsigned(slot & (len(state.memos) - 1)), unsigned(side)]
    if key and memo.key == key and memo.among == c:
        best[0] = memo.winner
        return 1
    count = _filter(rivals, c, tableaux.marks, sample, best)
    if count == 1:
        memo.key, memo.among, memo.winner = key, c, best[0]
    return count


@compiled
def _compare_all(tableaux: Tableaux, members: Positions, sample: Sample, best: Positions) -> int:
    """Compare by the values' leading bits, many constraints at a time; exactly if those tie."""
    values, heights, codes = sample.values, sample.heights, tableaux.codes
    for k in range(len(values)):
        bits = np.float32(values[k]).view(np.int32)
        heights[k] = ((bits & 0x7FFFFFFF) ^ (bits >> 31)) - (bits >> 31)
    if len(values) > FEW:  # keep those whose worst violation is lowest: often there is just one
        lowest, kept = -signed(_BOTTOM), signed(0)
        for member in members:
            one, worst = codes[member], _BOTTOM
            for k in range(len(heights)):
                height = heights[k]
                worst = max(worst, height if one[k] else _BOTTOM)
            kept, lowest = either(worst < lowest, 0, kept), min(lowest, signed(worst))
            best[kept] = member
            kept += worst == lowest
        members = best[:kept]
    leader, count = members[0], signed(1)
    for member in members[1:]:
        one, other = codes[member], codes[leader]
        against = favours = _BOTTOM
        for k in range(len(heights)):
            height = heights[k]
            against = max(against, height if one[k] > other[k] else _BOTTOM)
            favours = max(favours, height if one[k] < other[k] else _BOTTOM)
        if against == favours:
            best[0], sample.ranking.pooled = leader, True
            count = _offer(tableaux.marks, values, best, count, member)
            leader = best[0]
        else:
            leader = unsigned(either(against < favours, member, leader))
            count = either(against < favours, 1, count)
    best[0] = leader
    return count


@compiled
def _offer(marks: Matrix, values: Floats, best: Positions, count: int, candidate: int) -> int:
    """Set a candidate against the `count` best so far, and return their new number."""
    one, other = marks[candidate], marks[best[0]]
    ceiling, pooled = math.inf, 0.0
    while not pooled and ceiling > -math.inf:  # find the next stratum that tells them apart
        top = -math.inf
        for k in range(len(values)):
            if one[k] != other[k] and top <= values[k] < ceiling:
                pooled = one[k] - other[k] + (pooled if values[k] == top else 0.0)
                top = values[k]
        ceiling = top
    if pooled > 0:
        return count
    place = 0 if pooled < 0 else count
    best[place] = candidate
    return place + 1


@inlined
def rank(sample: Sample) -> None:
    """Place the constraints by counting those above each, which takes no unpredictable branch."""
    values, padded, places = sample.values, sample.padded, sample.places
    count, key, total = len(values), 0, 0
    for k in range(count):
        above = count_above(padded, values[k])
        start = FEW
        while start < count:  # cheaper than a range with a step
            above += count_above(padded + 8 * start, values[k])
            start += FEW
        places[k] = above
        key, total = key << 4 | above, total + above
    strict = count if 2 * total == count * (count - 1) else _part_ties(sample)
    sample.ranking.known, sample.ranking.ordered, sample.ranking.strict = True, False, strict
    sample.ranking.key = key if strict == count <= FEW else 0


@compiled
def _part_ties(sample: Sample) -> int:
    """Give tied constraints places of their own, and return the place of the first."""
    places, taken = sample.places, sample.order
    strict = len(places)
    for k in range(len(places)):
        taken[k] = 0
    for k in range(len(places)):
        place = places[k]
        strict = min(strict, place) if taken[place] else strict
        places[k] += taken[place]
        taken[place] += 1
    return strict


@inlined
def put_in_order(sample: Sample) -> None:
    order, places = sample.order, sample.places
    for k in range(0 if sample.ranking.ordered else len(order)):
        order[places[k]] = k
    sample.ranking.ordered = True


@inlined
def is_in_order(sample: Sample) -> bool:
    """Whether a ranking found for earlier values had no ties and is still right."""
    values, order = sample.values, sample.order
    if not sample.ranking.known or sample.ranking.strict < len(order):
        return False
    put_in_order(sample)
    holds = True
    for i in range(len(order) - 1):
        holds &= values[order[i]] > values[order[i + 1]]
    return holds


@compiled
def _filter(rivals: Rivals, c: int, marks: Matrix, sample: Sample, best: Positions) -> int:
    """Filter 128 candidates at a time as bits: each plane keeps those with a 0, if any has."""
    put_in_order(sample)
    order, planes, first, count = sample.order, rivals.planes, rivals.starts[c], signed(0)
    for block in range(rivals.block_starts[c], rivals.block_starts[c + 1], 2):
        left = rivals.starts[c + 1] - first
        low, high, a, b = planes[block], planes[block + (left > 64)], _ones(left), _ones(left - 64)
        for k in order[: sample.ranking.strict]:  # below that, marks must be pooled
            if (a & (a - 1)) | (b & (b - 1)) | ((a != 0) & (b != 0)) == 0:
                break
            for group in range(planes.shape[2] // PLANES):
                for plane in range(PLANES):
                    p = unsigned(PLANES * group + plane)
                    kept_a, kept_b = a & ~low[k, p], b & ~high[k, p]
                    some = kept_a | kept_b != 0
                    a, b = either(some, kept_a, a), either(some, kept_b, b)
        while a | b:
            candidate = rivals.members[first + either(a != 0, lowest_bit(a), 64 + lowest_bit(b))]
            if count:
                count = _offer(marks, sample.values, best, count, candidate)
            else:
                best[0], count = candidate, 1
            a, b = a & (a - 1), b & (b - (a == 0))
        first += 128
    return count


@inlined
def _ones(count: int) -> int:
    return -1 if count >= 64 else (1 << max(count, 0)) - 1
