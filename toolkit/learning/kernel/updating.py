"""The update rules. A constraint is W if the loser violates it more than the parse, L if less.

"Highest" refers to the noisy values that made the error. docs/algorithms.md defines each rule.
"""

import numpy as np

from otk.learning.kernel.state import NONE, Constraints, Floats, Records, Update
from otk.learning.kernel.chance import Generator, gaussian, uniform
from otk.learning.kernel.compiling import compiled, inlined, vectorised


@inlined
def outranks(values: Floats, one: int, other: int) -> bool:
    return bool(values[one] > values[other] or (values[one] == values[other] and one < other))


@compiled
def highest(more: Floats, fewer: Floats, values: Floats) -> int:
    """Return the highest constraint on which `more` has more marks than `fewer`."""
    top = NONE
    for k in range(len(values)):
        if more[k] > fewer[k] and (top == NONE or values[k] > values[top]):
            top = k
    return top


@inlined
def _step(rng: Generator, rules: Records) -> float:
    spread = rules.plasticity_noise * gaussian(rng) if rules.plasticity_noise else 0.0
    return float(rules.plasticity + rules.plasticity * spread)


@inlined
def update(
    rng: Generator, rules: Records, state: Constraints, loser: Floats, parse: Floats, noisy: Floats
) -> None:
    rule, step = rules.update, _step(rng, rules)
    if rule == Update.RANDOM:
        for k in range(len(noisy)):
            state.values[k] = 100 * uniform(rng)
    elif rule == Update.WEIGHTED_ALL:
        _share_uncancelled(rules, state, loser, parse, step)
    elif rule == Update.DEMOTION_ONLY:
        top = highest(parse, loser, noisy)
        if top != NONE:
            state.values[top] -= step * state.plasticities[top]
    elif rule == Update.EDCD or rule == Update.EDCD_VACATION:
        _demote_below_pivot(state, loser, parse, noisy, step, rule == Update.EDCD_VACATION)
    else:
        _promote_and_demote(rng, rules, state, loser, parse, noisy, step)
    if len(state.fixed_rankings):
        _restore_fixed_rankings(rng, rules, state)


@inlined
def _change(value: float, marks: float, size: float, leak: float, ranked: bool) -> float:
    """Return a rise if `marks` is positive, and a fall if negative."""
    sign = (1.0 if marks > 0 else 0.0) - (1.0 if marks < 0 else 0.0)
    return size * (sign if ranked else marks) * (1 - sign * value * leak)


@compiled
def _move(rules: Records, state: Constraints, k: int, step: float, marks: float) -> None:
    size = step * state.plasticities[k]
    state.values[k] += _change(state.values[k], marks, size, rules.leak, rules.ranked)


@vectorised
def _promote_and_demote(
    rng: Generator,
    rules: Records,
    state: Constraints,
    loser: Floats,
    parse: Floats,
    noisy: Floats,
    step: float,
) -> None:
    """The rules that differ only in which Ls fall, and in how the step is shared."""
    rule, values = rules.update, state.values
    ups = downs = 0
    for k in range(len(values) if rule != Update.SYMMETRIC_ALL else 0):
        ups += loser[k] > parse[k]
        downs += loser[k] < parse[k]
    rise = fall = step
    only, least = NONE, -np.inf  # the one L that falls, or the lowest value at which Ls do
    if rule == Update.SYMMETRIC_ONE:
        k = int(uniform(rng) * len(values))
        _move(rules, state, k, step, loser[k] - parse[k])
        return
    if not ups and rule != Update.SYMMETRIC_ALL and rule != Update.JOU:
        return
    if rule == Update.JOU:
        rise = step / max(ups, 1)
    elif rule == Update.WEIGHTED_UNCANCELLED:
        rise, fall = step / ups, step / max(downs, 1)
    elif rule == Update.HIGHEST_DOWN or rule == Update.HIGHEST_DOWN_2012:
        rise = step / (ups + (rule == Update.HIGHEST_DOWN_2012))
        only = highest(parse, loser, noisy)
    elif rule == Update.HIGH_DOWN or rule == Update.MAGRI:
        least, high = noisy[highest(loser, parse, noisy)], 0
        for k in range(len(values)):
            high += loser[k] < parse[k] and noisy[k] >= least
        rise = step * high / (ups + (rule == Update.MAGRI))
    moved, plasticities, leak, ranked = False, state.plasticities, rules.leak, rules.ranked
    for k in range(len(values)):
        marks = loser[k] - parse[k]
        falls = (noisy[k] >= least) & ((only == NONE) | (only == k))
        size = plasticities[k] * (rise if marks > 0 else fall if falls else 0.0)
        values[k] += _change(values[k], marks, size, leak, ranked)
        moved |= marks != 0
    symmetric = rule == Update.SYMMETRIC_ALL or rule == Update.SYMMETRIC_ALL_SKIPPABLE
    if symmetric and rules.exponential and not rules.maxent and moved:
        total = 0.0
        for value in values:
            total += value
        for k in range(len(values)):
            values[k] -= total / len(values)


@compiled
def _share_uncancelled(
    rules: Records, state: Constraints, loser: Floats, parse: Floats, step: float
) -> None:
    """Lower all that the parse violates and raise all that the loser does, shared marks too."""
    ups = downs = 0
    for k in range(len(loser)):
        ups += loser[k] > 0
        downs += parse[k] > 0
    for k in range(len(loser) if ups else 0):
        if parse[k] > 0:
            _move(rules, state, k, step / downs, -parse[k])
        if loser[k] > 0:
            _move(rules, state, k, step / ups, loser[k])


@compiled
def _demote_below_pivot(
    state: Constraints, loser: Floats, parse: Floats, noisy: Floats, step: float, vacate: bool
) -> None:
    """Error-driven constraint demotion: put every L that is not below the highest W just under."""
    values, before = state.values, state.before
    top = highest(loser, parse, noisy)
    if top == NONE:
        return
    pivot, demoted = before[top], 0
    for k in range(len(values)):
        if loser[k] < parse[k] and before[k] >= pivot:
            demoted += 1
            place = 1
            for j in range(len(values) if vacate else 0):
                place += loser[j] < parse[j] and before[j] >= pivot and outranks(noisy, j, k)
            values[k] = pivot - place * step * state.plasticities[k]
    for k in range(len(values) if vacate else 0):
        if before[k] < pivot:
            values[k] -= demoted * step * state.plasticities[k]


@compiled
def _restore_fixed_rankings(rng: Generator, rules: Records, state: Constraints) -> None:
    """Lower constraints step by step until every fixed ranking holds. There is no cycle."""
    values, pairs = state.values, state.fixed_rankings
    for _ in range(len(values)):  # each sweep settles at least one more level of the order
        settled = True
        for i in range(len(pairs)):
            high, low = values[pairs[i, 0]], values[pairs[i, 1]]
            if high <= low:
                settled = False
                leap = np.floor((low - high) / rules.plasticity) - 1000
                low -= max(leap, 0.0) * rules.plasticity  # or tiny steps would take for ever
                for _ in range(100_000):
                    low -= _step(rng, rules)
                    if low < high:
                        break
                values[pairs[i, 1]] = low if low < high else high - abs(high) * 1e-15 - 1e-300
        if settled:
            return
