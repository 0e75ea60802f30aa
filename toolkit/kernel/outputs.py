"""Small things that every part needs: samples, and lists of outputs with their odds."""

import math

from otk.kernel.build.compiling import compiled, inlined, reordered
from otk.kernel.rng import Generator, uniform
from otk.kernel.state import Floats, Matrix, Outputs, Records, Sample, State, signed
from otk.model.optima import MAX_EXPONENT


@inlined
def copy(source: Floats, target: Floats) -> None:
    for k in range(len(source)):
        target[k] = source[k]


@inlined
def prepare(rules: Records, sample: Sample) -> None:
    """Take note of a sample's new values."""
    values, weights = sample.values, sample.weights
    if rules.ranked:
        sample.ranking.known = False
    elif rules.exponential:
        excess = 0.0
        for value in values:
            excess = max(excess, value - MAX_EXPONENT)
        for k in range(len(values)):
            weights[k] = math.exp(values[k] - excess)
    else:
        floor = rules.floor
        for k in range(len(values)):
            weights[k] = values[k] if values[k] > floor else floor


@reordered
def rough_penalty(marks: Matrix, candidate: int, weights: Floats) -> float:
    """As `penalty`, but for rounding."""
    row, total = marks[candidate], 0.0
    for k in range(len(weights)):
        total += weights[k] * row[k]
    return total


@inlined
def penalty(marks: Matrix, candidate: int, weights: Floats) -> float:
    total = 0.0
    for k in range(len(weights)):
        total += weights[k] * marks[candidate, k]
    return total


@inlined
def is_parse(state: State, w: int, candidate: int) -> bool:
    word, parses = state.words.table[w], state.words.parses.members
    if word.usual:
        return bool(state.words.wanted[candidate])
    low, high = word.start, word.stop
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if parses[middle] <= candidate else (low, middle)
    return bool(low < high and parses[low] == candidate)


@compiled
def keep_parses(state: State, w: int, count: int) -> int:
    """Drop the outputs that are not parses of word w, and return how many are left."""
    candidates, odds, kept = state.outputs.candidates, state.outputs.odds, 0
    for i in range(count):
        if is_parse(state, w, signed(candidates[i])):
            candidates[kept], odds[kept] = candidates[i], odds[i]
            kept += 1
    return kept


@inlined
def set_aside(state: State, count: int) -> None:
    for i in range(count):
        state.aside.candidates[i] = state.outputs.candidates[i]
        state.aside.odds[i] = state.outputs.odds[i]


@reordered
def total_odds(outputs: Outputs, count: int, maxent: bool) -> float:
    """Outside MaxEnt the outputs are tied, and each counts as 1."""
    odds, total = outputs.odds, 0.0
    for i in range(count if maxent else 0):
        total += odds[i]
    return total if maxent else float(count)


@inlined
def pick(rng: Generator, outputs: Outputs, count: int, maxent: bool) -> int:
    """Draw an output: by its odds in MaxEnt, and otherwise evenly among those tied."""
    i = 0
    if count > 1 and maxent:
        left = uniform(rng) * total_odds(outputs, count, maxent) - outputs.odds[0]
        while left >= 0 and i + 1 < count:
            i += 1
            left -= outputs.odds[i]
    elif count > 1:
        i = int(uniform(rng) * count)
    return int(signed(outputs.candidates[i]))
