"""One production: draw the noise, evaluate a tableau, and see whether the output is a parse."""

from otk.learning.kernel.state import NONE, Outcomes, Sample, State
from otk.learning.kernel.chance import uniform
from otk.learning.kernel.compiling import compiled, inlined
from otk.learning.kernel.production import (
    keep_best,
    penalty,
    perturb,
    pick,
    prepare,
    total_odds,
)
from otk.learning.kernel.ranking import ranked_winners
from otk.learning.kernel.screening import perturb_within, weigh_near

_OVERHEAD = 16  # a production costs about as much as weighing this many candidates


@compiled
def attempt(
    state: State, w: int, t: int, parse: bool, spare: int, sample: Sample, drawn: bool, within: bool
) -> int:
    """Produce once. Return the output if it is what is sought: a `parse`, or else an error.

    The noise is already `drawn`, or is drawn `within` the cover of what is sought, or freely.
    """
    rules, tally, screen, out = state.rules, state.tally, state.screen, state.outcomes
    word, anchor = state.words.table[w], screen.anchors[t]
    anchor.waste += _OVERHEAD
    if within and not perturb_within(state, screen.covers[2 * t + parse], sample.values):
        return NONE
    draw(state, sample, drawn or within)
    if parse and not (within or rules.ranked or rules.maxent) and _loser_prevails(state, w, sample):
        return NONE
    count = evaluate(state, t, sample, rules.maxent)
    if rules.noise == 0 and parse:  # all the `spare` tries would have these same outcomes
        total = total_odds(out, count) if rules.maxent else count
        count = keep_parses(state, w, out, count)
        share = (total_odds(out, count) if rules.maxent else count) / total
        if uniform(state.rng) < (1 - share) ** (spare + 1.0):
            return NONE
    produced = pick(state.rng, out, count, rules.maxent)
    if not parse:
        tally.produced = produced
    if _is_parse(state, w, produced) == parse:
        anchor.waste -= _OVERHEAD
        return produced
    certain = rules.noise == 0 and not drawn and word.tableau == t
    if certain and keep_parses(state, w, out, count) == count:
        word.epoch, word.risk = tally.epoch, 0.0
    return NONE


@inlined
def draw(state: State, sample: Sample, drawn: bool) -> None:
    if not drawn:
        perturb(state, sample.values)
    prepare(state.rules, sample)


@inlined
def evaluate(state: State, t: int, sample: Sample, maxent: bool) -> int:
    rules, tableaux, out = state.rules, state.tableaux, state.outcomes
    state.tally.effort += (tableaux.starts[t + 1] - tableaux.starts[t] + 8) * len(sample.values)
    if rules.ranked:
        return ranked_winners(tableaux.contenders, t, tableaux, sample, out.candidates)
    count = weigh_near(tableaux, t, state.screen, rules.noise, sample.weights, out)
    state.screen.anchors[t].waste += count
    return keep_best(out, count, maxent)


@compiled
def _loser_prevails(state: State, w: int, sample: Sample) -> bool:
    """Whether the wrong output beats every parse again, so that the other candidates are moot."""
    word, marks = state.words.table[w], state.tableaux.marks
    state.tally.effort += (word.stop - word.start + 8) * len(sample.values)
    bar = penalty(marks, state.tally.produced, sample.weights)
    for parse in state.words.parses.members[word.start : word.stop]:
        if penalty(marks, parse, sample.weights) <= bar:
            return False
    return True


@inlined
def _is_parse(state: State, w: int, candidate: int) -> bool:
    word, parses = state.words.table[w], state.words.parses.members
    if word.alone:
        return bool(state.words.wanted[candidate])
    low, high = word.start, word.stop
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if parses[middle] <= candidate else (low, middle)
    return bool(low < high and parses[low] == candidate)


@compiled
def keep_parses(state: State, w: int, outcomes: Outcomes, count: int) -> int:
    kept = 0
    for i in range(count):
        if _is_parse(state, w, outcomes.candidates[i]):
            outcomes.candidates[kept] = outcomes.candidates[i]
            outcomes.odds[kept] = outcomes.odds[i]
            kept += 1
    return kept
