"""Parses: telling them from other candidates, and choosing among them without resampling."""

from otk.learning.kernel.arrays import NONE, Floats, Outcomes, Positions, Sample, State, Tableaux
from otk.learning.kernel.chance import Generator
from otk.learning.kernel.compiling import compiled, inlined
from otk.learning.kernel.production import best_among, pick
from otk.learning.kernel.updating import highest, outranks


@compiled
def is_among(parses: Positions, candidate: int) -> bool:
    low, high = 0, len(parses)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if parses[middle] <= candidate else (low, middle)
    return bool(high and parses[low] == candidate)


@compiled
def keep_parses(parses: Positions, outcomes: Outcomes, count: int) -> int:
    kept = 0
    for i in range(count):
        if is_among(parses, outcomes.candidates[i]):
            outcomes.candidates[kept] = outcomes.candidates[i]
            outcomes.odds[kept] = outcomes.odds[i]
            kept += 1
    return kept


@inlined
def interpret(state: State, parses: Positions, sample: Sample) -> int:
    """Robust interpretive parsing: the best parse under `sample`, or in MaxEnt a sampled one."""
    rules, out = state.rules[0], state.outcomes
    count = best_among(rules, state.tableaux.marks, parses, sample, out, rules.maxent)
    return pick(state.rng, out, count, rules.maxent)


@compiled
def lw_distance(loser: Floats, parse: Floats, values: Floats) -> int:
    """Count the constraints that the highest W must pass to outrank every L (Jou 2023).

    A parse with no W comes after all others. Equal values are ranked as the file lists them.
    """
    top_w, top_l = highest(loser, parse, values), highest(parse, loser, values)
    if top_w == NONE:
        return len(values)
    passed = 0
    for k in range(len(values) if top_l != NONE else 0):
        passed += outranks(values, k, top_w) and not outranks(values, k, top_l)
    return passed


@compiled
def most_economical(
    rng: Generator, tableaux: Tableaux, parses: Positions, loser: int, values: Floats, out: Outcomes
) -> int:
    """Choose the parse of the loser's input at the least LW distance, ties at random."""
    least, count = len(values), 0
    for parse in parses:
        if tableaux.homes[parse] == tableaux.homes[loser]:
            distance = lw_distance(tableaux.marks[loser], tableaux.marks[parse], values)
            if distance < least:
                least, count = distance, 0
            if distance == least:
                out.candidates[count] = parse
                count += 1
    return pick(rng, out, count, False)
