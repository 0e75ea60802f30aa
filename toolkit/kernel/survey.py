"""How often fixed values produce each word: the loop's productions, without the learning."""

import math

from otk.kernel import parts
from otk.kernel.build.compiling import compiled, inlined
from otk.kernel.build.references import referenced
from otk.kernel.outputs import copy, is_parse, prepare, set_aside, total_odds
from otk.kernel.parts import WITHIN
from otk.kernel.production import OVERHEAD
from otk.kernel.rng import misses
from otk.kernel.skipping.screening import WORTHWHILE
from otk.kernel.state import NONE, Matrix, State, signed


def survey(whole: State, values: Matrix, trials: int, wrong: Matrix) -> None:
    """For each row of `values`, add to `wrong` each word's errors in `trials` productions."""
    state = referenced(whole)
    rules, tally, words, noisy = state.rules, state.tally, state.words.table, state.noisy
    for w in range(len(words)):  # word by word, so that a tableau stays in the processor's cache
        for row in range(len(values)):
            if w == 0 or len(values) > 1:
                copy(values[row], state.constraints.values)
                tally.version += 1
                parts.settle(state)
            t, left, errors = words[w].tableau, trials, 0.0
            while left > 0:
                risk = math.inf
                if words[w].screened:
                    risk = parts.chance_of(state, t, 0)
                    if risk > WORTHWHILE / 4 and _is_worth_covering(state, t, left):
                        parts.renew(state, t)
                        risk = parts.chance_of(state, t, 0)
                if risk < WORTHWHILE:
                    left -= misses(state.rng, risk, left)
                    errors += left > 0 and parts.attempt(state, w, t, 0, noisy, WITHIN) != NONE
                else:
                    parts.perturb(state, noisy)
                    prepare(rules, noisy)
                    errors += _chance_of_error(state, w)
                left -= 1
            wrong[row, w] += errors


@inlined
def _is_worth_covering(state: State, t: int, trials: int) -> bool:
    anchor, starts = state.screen.anchors[t], state.tableaux.starts
    each = OVERHEAD + (0 if state.rules.ranked else starts[t + 1] - starts[t])
    return bool(anchor.version != state.tally.version and trials * each > 4 * anchor.cost)


@compiled
def _chance_of_error(state: State, w: int) -> float:
    """Under the noisy values in hand. A hidden input is that of the best parse."""
    out, inputs, maxent = state.outputs, state.aside, state.rules.maxent
    t, parses, error = state.words.table[w].tableau, 1, 0.0
    hidden = t == NONE
    if hidden:
        parses = parts.interpret(state, w, state.noisy)
        set_aside(state, parses)
    all_parses, share = total_odds(inputs, parses, maxent and hidden), 0.0
    for p in range(parses):
        share += (inputs.odds[p] if maxent and hidden else 1.0) / all_parses
        if hidden:
            t = state.tableaux.homes[inputs.candidates[p]]
            if p + 1 < parses and state.tableaux.homes[inputs.candidates[p + 1]] == t:
                continue
        count = parts.evaluate(state, t, state.noisy)
        share /= total_odds(out, count, maxent)
        for i in range(count):
            if not is_parse(state, w, signed(out.candidates[i])):
                chance = share * out.odds[i] if maxent else share
                state.mistakes[out.candidates[i]] += chance
                error += chance
        share = 0.0
    return error
