"""Drawing rankings from pairwise probabilities.

The conditions of a block share a sample's order of visits and its coins, which leaves each its
exact distribution and lets one pass serve them all.

Up to 63 pairs share a block, but a pair's two orders never do, so each pair's update has the
Suite's distribution. The words also share the free rankings under which features are tried, where
the Suite draws new ones; only the chance spread differs.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from otk.kernel.build.compiling import compiled, inlined
from otk.kernel.build.references import either
from otk.kernel.edl.state import EVERY, STRETCH, EdlState, Masks, Whole
from otk.kernel.rng import uniform

CERTAIN = 2.0**-53  # with the reverse any less probable, a probability rounds to 1


@compiled
def draw(state: EdlState, samples: int, first: Whole, count: Whole) -> None:
    """Draw rankings into `gates.masks`, under `count` conditions from the `first` on.

    Visit the open pairs in a random order. Settle each by its coin, unless it is settled already.
    """
    sampler, masks, rng, left = state.sampler, state.gates.masks, state.rng, state.clock.open
    pairs, order, forced, visits = sampler.pairs, sampler.order, sampler.forced, sampler.visits
    n = np.uint64(len(order))
    _copy(sampler.fixed, forced)
    for k in range(count):
        side, pair = divmod(first + k, left)
        above, below = sampler.open[pair, side], sampler.open[pair, 1 - side]
        settle(forced, sampler.forced_at, above, below, 1 << k)
    for sample in range(samples):
        _copy(forced, order)
        for i in range(left - 1, -1, -1):
            spot = uniform(rng) * (i + 1)  # its whole part picks the pair, and the rest is the coin
            j = np.uint64(spot)
            a, b = visits[j, 0], visits[j, 1]
            visits[j, 0], visits[j, 1] = visits[i, 0], visits[i, 1]
            visits[i, 0], visits[i, 1] = a, b
            winner = either(spot - j < pairs[a, b], a, b)
            settle(order, sampler.order_at, np.uint16(winner), np.uint16(a + b - winner), EVERY)
        for high in range(n):
            for low in range(n):
                masks[high * n + low, sample] = order[high, low]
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
                settle(fixed, sampler.fixed_at, a, b, EVERY)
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
def settle(order: Masks, start: int, a: Whole, b: Whole, conditions: Whole) -> None:
    """Rank a above b in those conditions that leave it open, with all that follows.

    Whatever dominates a, or is a, now dominates all that b does. `start` is the address of `order`.
    """
    conditions &= ~(order[a, b] | order[b, a])
    if not conditions:
        return
    size = order.strides[0]
    narrow = order.shape[1] == STRETCH  # then the work costs less than a guess whether to skip it
    for c in range(np.uint64(len(order))):
        rises = conditions & order[c, a]
        if narrow:
            _include(start + np.int64(c) * size, start + b * size, rises)
        elif rises & ~order[c, b]:
            for place in range(start, start + size, 8 * STRETCH):
                _include(place + np.int64(c) * size, place + b * size, rises)


@intrinsic  # type: ignore[untyped-decorator]
def _include(typing_context: Any, target: Any, source: Any, mask: Any) -> Any:
    """Do `target |= source & mask` for the `STRETCH` masks at each address, all at once.

    Numba's own loop takes longer to set up than so few masks take.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stretch, place = ir.VectorType(ir.IntType(64), STRETCH), ir.IntType(32)
        target, source = (builder.inttoptr(each, stretch.as_pointer()) for each in arguments[:2])
        masks = stretch(None)
        for k in range(STRETCH):
            masks = builder.insert_element(masks, arguments[2], place(k))
        added = builder.and_(builder.load(source, align=8), masks)
        builder.store(builder.or_(builder.load(target, align=8), added), target, align=8)

    return types.none(types.int64, types.int64, types.int64), build


@inlined
def _copy(source: Masks, target: Masks) -> None:
    for cell in range(source.size):
        target.flat[cell] = source.flat[cell]
