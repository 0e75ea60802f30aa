"""What surrounds an update rule: the size of its step, and the fixed rankings."""

import numpy as np

from otk.kernel.build.compiling import compiled, inlined
from otk.kernel.rng import gaussian
from otk.kernel.state import State


@inlined
def draw_step(state: State) -> float:
    rules = state.rules
    spread = rules.plasticity_noise * gaussian(state.rng) if rules.plasticity_noise else 0.0
    return float(rules.plasticity + rules.plasticity * spread)


@compiled
def restore_fixed_rankings(state: State) -> None:
    """Lower constraints until every fixed ranking holds, by its gap or else in Praat's steps."""
    values, before = state.constraints.values, state.constraints.before
    pairs, plasticity = state.constraints.fixed, state.rules.plasticity
    for pair in pairs:  # one that rises into its gap pushes the other up, or neither could rise
        lack = values[pair.low] + pair.gap - values[pair.high]
        push = min(lack / 2, values[pair.low] - before[pair.low])
        values[pair.high] += push if pair.gap and push > 0 else 0.0
    for _ in range(len(values)):  # with no cycle, each sweep settles one more level of the order
        settled = True
        for pair in pairs:
            high, low = values[pair.high], values[pair.low]
            if high > low and high - low >= pair.gap:
                continue
            settled = False
            if pair.gap:
                low = high - pair.gap
            elif plasticity:
                leap = np.floor((low - high) / plasticity) - 1000
                low -= max(leap, 0.0) * plasticity  # or tiny steps would take for ever
                for _ in range(100_000):
                    low -= draw_step(state)
                    if low < high:
                        break
            if not (high > low and high - low >= pair.gap):  # by rounding
                low = high - pair.gap - (abs(high) + pair.gap) * 1e-15 - 1e-300
            values[pair.low] = low
        if settled:
            return
