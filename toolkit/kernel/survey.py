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


def survey(whole: State, values: Matrix, trials: int, wrong: Matrix, any_input: bool) -> None:
    """For each row of `values`, add to `wrong` each word's errors in `trials` productions.

    What comes out instead is counted in `mistakes`, unless the word's input is hidden.
    """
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
                    made = parts.attempt(state, w, t, 0, noisy, WITHIN) if left > 0 else NONE
                    if made != NONE:
                        errors += 1
                        state.mistakes[made] += 1
                else:
                    parts.perturb(state, noisy)
                    prepare(rules, noisy)
                    errors += _chance_of_error(state, w, any_input)
                left -= 1
            wrong[row, w] += errors


@inlined
def _is_worth_covering(state: State, t: int, trials: int) -> bool:
    anchor, starts = state.screen.anchors[t], state.tableaux.starts
    each = OVERHEAD + (0 if state.rules.ranked else starts[t + 1] - starts[t])
    return bool(anchor.version != state.tally.version and trials * each > 4 * anchor.cost)


@compiled
def _chance_of_error(state: State, w: int, any_input: bool) -> float:
    """Under the noisy values in hand. A hidden input is any that works, or a best parse's."""
    word, inputs, homes = state.words.table[w], state.aside, state.tableaux.homes
    if word.tableau != NONE:
        return _error_in(state, w, word.tableau)
    t, error = NONE, 1.0 if any_input else 0.0
    if any_input:
        for parse in state.words.parses.members[word.start : word.stop]:
            if homes[parse] != t:
                t = homes[parse]
                error *= _error_in(state, w, t)
        return error
    parses, maxent, own = parts.interpret(state, w, state.noisy), state.rules.maxent, 0.0
    set_aside(state, parses)
    for p in range(parses):
        if homes[inputs.candidates[p]] != t:
            t = homes[inputs.candidates[p]]
            own = _error_in(state, w, t)
        error += own * (inputs.odds[p] if maxent else 1.0)
    return error / total_odds(inputs, parses, maxent)


@compiled
def _error_in(state: State, w: int, t: int) -> float:
    out, maxent, error = state.outputs, state.rules.maxent, 0.0
    count = parts.evaluate(state, t, state.noisy)
    share = 1 / total_odds(out, count, maxent)
    for i in range(count):
        if not is_parse(state, w, signed(out.candidates[i])):
            chance = share * out.odds[i] if maxent else share
            state.mistakes[out.candidates[i]] += chance * (state.words.table[w].tableau == t)
            error += chance
    return error
