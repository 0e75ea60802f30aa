"""The parsers: choosing which of a word's parses to learn from."""

import math

from otk.learning.kernel.state import NONE, Floats, Parser, Sample, State
from otk.learning.kernel.chance import uniform
from otk.learning.kernel.compiling import compiled
from otk.learning.kernel.production import best_among, pick
from otk.learning.kernel.sampling import attempt, draw
from otk.learning.kernel.screening import WORTHWHILE, chance_of, renew_if_due
from otk.learning.kernel.updating import highest, outranks

EIP_SAMPLES = 1000


@compiled
def choose_parse(state: State, w: int, t: int, loser: int, known: int) -> int:
    """Return the parse to learn from, if any. `known` is the one that supplied a hidden input."""
    rules, word = state.rules, state.words.table[w]
    parser = rules.parser
    if parser == Parser.NONE or (word.stop - word.start == 1 and parser != Parser.EIP):
        return int(state.words.parses.members[word.start])
    if parser == Parser.ERC or parser == Parser.ERC_NOISY:
        return _most_economical(
            state, w, loser, state.still if parser == Parser.ERC else state.noisy
        )
    # Expected interpretive parsing takes the first fresh production that is a parse.
    tries = EIP_SAMPLES if parser == Parser.EIP or parser == Parser.EIP_RRIP else 0
    while tries > 0:
        renew_if_due(state, w, t)
        chance = chance_of(state, t, True) if rules.screened and word.alone else math.inf
        if chance < WORTHWHILE:  # a geometric number of productions fall outside the cover
            u = uniform(state.rng)
            tries -= tries if u >= chance * tries else int(math.log1p(-u) / math.log1p(-chance))
            if tries <= 0:
                break
        tries -= 1
        parse = attempt(state, w, t, True, tries, state.fresh, False, chance < WORTHWHILE)
        if parse != NONE:
            return parse
        if rules.noise == 0:
            break
    state.screen.anchors[t].stuck |= parser == Parser.EIP or parser == Parser.EIP_RRIP
    if parser == Parser.EIP:
        return NONE
    if known != NONE:
        return known
    if parser != Parser.RIP:
        draw(state, state.fresh, False)
    return _interpret(state, w, state.noisy if parser == Parser.RIP else state.fresh)


@compiled
def infer_input(state: State, w: int) -> tuple[int, bool]:
    """Return the parse that supplies a hidden input, and if the production's noise is drawn."""
    rules = state.rules
    resampled = Parser.RRIP <= rules.parser <= Parser.EIP_RRIP
    sample = state.fresh if resampled else state.noisy
    draw(state, sample, rules.given and not resampled)
    return _interpret(state, w, sample), rules.given or not resampled


@compiled
def _interpret(state: State, w: int, sample: Sample) -> int:
    """Robust interpretive parsing: the best parse under `sample`, or in MaxEnt a sampled one."""
    rules, out = state.rules, state.outcomes
    count = best_among(rules, state.words.parses, w, state.tableaux, sample, out, rules.maxent)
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
def _most_economical(state: State, w: int, loser: int, sample: Sample) -> int:
    """Choose the parse of the loser's input at the least LW distance, ties at random."""
    tableaux, word, out, values = (
        state.tableaux,
        state.words.table[w],
        state.outcomes,
        sample.values,
    )
    least, count = len(values), 0
    for parse in state.words.parses.members[word.start : word.stop]:
        if tableaux.homes[parse] == tableaux.homes[loser]:
            distance = lw_distance(tableaux.marks[loser], tableaux.marks[parse], values)
            if distance < least:
                least, count = distance, 0
            if distance == least:
                out.candidates[count] = parse
                count += 1
    return pick(state.rng, out, count, False)
