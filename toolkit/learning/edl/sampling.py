"""Drawing rankings from pairwise probabilities.

All conditions share a sample's order of visits and its coins, which leaves each its exact
distribution and lets one pass serve them all.
"""

import numpy as np

from otk.learning.edl.state import EVERY, REVERSED, EdlState, Masks, Sampler
from otk.learning.kernel.compiling import compiled, inlined
from otk.learning.kernel.rng import uniform

CERTAIN = 2.0**-53  # with the reverse any less probable, a probability rounds to 1


@compiled
def toss(state: EdlState, samples: int) -> None:
    """For each sample, put the open pairs in a random order, and turn each as its coin falls."""
    rng, pairs, open = state.rng, state.sampler.pairs, state.sampler.open
    for sample in range(samples):
        visits = state.sampler.visits[sample]
        for i in range(np.uint64(state.clock.open)):
            j = np.uint64(uniform(rng) * (i + 1))
            visits[i, 0], visits[i, 1] = visits[j, 0], visits[j, 1]
            turned = np.uint64(uniform(rng) >= pairs[open[i, 0], open[i, 1]])
            visits[j, 0], visits[j, 1] = open[i, turned], open[i, turned ^ np.uint64(1)]


@compiled
def rank(state: EdlState, samples: int, first: int, count: int) -> None:
    """Make each sample's visits, having forced each way `count` open pairs from the `first` on."""
    sampler, masks = state.sampler, state.gates.masks
    order, forced, open = sampler.order, sampler.forced, sampler.open
    _copy(sampler.fixed, forced)
    for k in range(count):
        a, b = open[first + k, 0], open[first + k, 1]
        settle(sampler, forced, a, b, 1 << k)
        settle(sampler, forced, b, a, 1 << (REVERSED + k))
    for sample in range(samples):
        _copy(forced, order)
        visits = sampler.visits[sample]
        for i in range(state.clock.open):
            settle(sampler, order, visits[i, 0], visits[i, 1], EVERY)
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
