"""What the parsers are made of: the parts that they may call."""

import math

from otk.kernel import parts
from otk.kernel.outputs import pick, prepare
from otk.kernel.parts import FREE, WITHIN
from otk.kernel.rng import misses, uniform
from otk.kernel.skipping.screening import WORTHWHILE, build, renew_if_due, slot_of
from otk.kernel.state import NONE, Sample, State


def best_parse(state: State, sample: Sample) -> int:
    if state.tally.guess != NONE:  # it was chosen in just this way, to find the input
        return int(state.tally.guess)
    count, state.tally.listed = parts.interpret(state, state.tally.word, sample), 0
    return pick(state.rng, state.outputs, count, state.rules.maxent)


def resample(state: State) -> Sample:
    if state.tally.rechewing:  # as in Praat
        return state.previous
    if state.tally.guess == NONE:
        parts.perturb(state, state.fresh)
        prepare(state.rules, state.fresh)
    return state.fresh


def first_parse_produced(state: State, tries: int) -> int:
    rules, tally, w = state.rules, state.tally, state.tally.word
    t = state.tableaux.homes[tally.produced]
    word, slot = state.words.table[w], slot_of(state, w, t)
    covered = rules.screened and rules.noise > 0 and (word.usual or word.rare)
    if covered and word.rare:
        build(state, w, t, slot)
    while tries > 0:
        renew_if_due(state, t)
        chance = parts.chance_of(state, slot, 1) if covered else math.inf
        if chance < WORTHWHILE:
            tries -= misses(state.rng, chance, tries)
            if tries <= 0:
                break
        noise = WITHIN if chance < WORTHWHILE else FREE
        parse = parts.attempt(state, w, t, tries, state.fresh, noise)
        if parse != NONE:
            tally.sampled = True
            return parse
        tries = tries - 1 if rules.noise else 0
    state.screen.anchors[slot].stuck = True
    return NONE


def random_below(state: State, count: int) -> int:
    return int(uniform(state.rng) * count) if count > 1 else 0


def random_share(state: State) -> float:
    return uniform(state.rng)
