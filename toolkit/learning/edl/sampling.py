"""Drawing rankings from pairwise probabilities.

The conditions of a block share a sample's order of visits and its coins, which leaves each its
exact distribution and lets one pass serve them all.
"""

import numpy as np

from otk.learning.edl.state import EVERY, EdlState, Masks, Sampler
from otk.learning.kernel.compiling import compiled, inlined
from otk.learning.kernel.references import either
from otk.learning.kernel.rng import uniform

CERTAIN = 2.0**-53  # with the reverse any less probable, a probability rounds to 1


@compiled
def draw(state: EdlState, samples: int, first: int, count: int) -> None:
    """Draw rankings into `gates.masks`, under `count` conditions from the `first` on.

    Visit the open pairs in a random order. Settle each by its coin, unless it is settled already.
    """
    sampler, masks, rng, left = state.sampler, state.gates.masks, state.rng, state.clock.open
    pairs, order, forced, visits = sampler.pairs, sampler.order, sampler.forced, sampler.visits
    _copy(sampler.fixed, forced)
    for k in range(count):
        side, pair = divmod(first + k, left)
        settle(sampler, forced, sampler.open[pair, side], sampler.open[pair, 1 - side], 1 << k)
    for sample in range(samples):
        _copy(forced, order)
        for i in range(left - 1, -1, -1):
            spot = uniform(rng) * (i + 1)  # its whole part picks the pair, and the rest is the coin
            j = np.uint64(spot)
            a, b = visits[j, 0], visits[j, 1]
            visits[j, 0], visits[j, 1] = visits[i, 0], visits[i, 1]
            visits[i, 0], visits[i, 1] = a, b
            high = either(spot - j < pairs[a, b], a, b)
            settle(sampler, order, np.uint16(high), np.uint16(a + b - high), EVERY)
        for cell in range(order.size):
            masks[cell, sample] = order.flat[cell]
    state.clock.stamp += 1


@compiled
def fix(state: EdlState) -> None:
    """Fix the pairs that are certain, and all that they imply. Of a cycle, the last gives way."""
    sampler, left = state.sampler, 0
    pairs, open, fixed = sampler.pairs, sampler.open, sampler.fixed
    for i in range(state.clock.open):
        for side in range(2):
            a, b = open[i, side], open[i, 1 - side]
            if pairs[b, a] < CERTAIN:
                settle(sampler, fixed, a, b, EVERY)
    for i in range(state.clock.open):
        a, b = open[i, 0], open[i, 1]
        if fixed[a, b] | fixed[b, a]:
            pairs[a, b], pairs[b, a] = fixed[a, b] & 1, fixed[b, a] & 1
        else:
            open[left, 0], open[left, 1] = a, b
            sampler.visits[left, 0], sampler.visits[left, 1] = a, b
            left += 1
    state.clock.open = left


@inlined
def settle(sampler: Sampler, order: Masks, a: int, b: int, conditions: int) -> None:
    """Rank a above b in those conditions that leave it open, with all that follows."""
    conditions &= ~(order[a, b] | order[b, a])
    if not conditions:
        return
    changed, where = sampler.changed, sampler.where
    rising = sinking = np.uint64(0)
    for c in range(np.uint64(len(order))):  # without a branch, which could not be predicted
        rises = conditions & order[c, a] & ~order[c, b]
        sinks = conditions & order[b, c] & ~order[a, c]
        changed[rising, 0], where[rising, 0] = c, rises
        changed[sinking, 1], where[sinking, 1] = c, sinks
        rising += np.uint64(rises != 0)
        sinking += np.uint64(sinks != 0)
    for i in range(rising):
        row, rises = order[changed[i, 0]], where[i, 0]
        for j in range(sinking):
            row[changed[j, 1]] |= rises & where[j, 1]


@inlined
def _copy(source: Masks, target: Masks) -> None:
    for cell in range(source.size):
        target.flat[cell] = source.flat[cell]
