"""One production: draw the noise, evaluate a tableau, and see whether the output is a parse."""

from otk.kernel import parts
from otk.kernel.build.compiling import compiled, inlined
from otk.kernel.build.references import add_scaled
from otk.kernel.outputs import (
    is_parse,
    keep_parses,
    pick,
    prepare,
    rough_penalty,
    total_odds,
)
from otk.kernel.parts import DRAWN, FREE, WITHIN
from otk.kernel.rng import fill_gaussians, uniform
from otk.kernel.skipping.screening import slot_of
from otk.kernel.state import FEW, NONE, Sample, State, signed

OVERHEAD = 16  # a production costs about as much as weighing this many candidates


@inlined  # here; others call it as a part
def perturb(state: State, sample: Sample) -> None:
    tally, values, noise = state.tally, state.constraints.values, state.rules.noise
    if noise:
        if tally.gaussians < len(values):
            fill_gaussians(state.rng, state.gaussians)
            tally.gaussians = len(state.gaussians)
        tally.gaussians -= len(values)
    gaussians = state.gaussians_at + 8 * tally.gaussians
    for at in range(0, 8 * len(values), 8 * FEW):
        add_scaled(sample.padded + at, state.constraints.padded + at, gaussians + at, noise)


def attempt(state: State, w: int, t: int, tries: int, sample: Sample, noise: int) -> int:
    rules, tally, out, anchor = state.rules, state.tally, state.outputs, state.screen.anchors[t]
    word, parse, maxent = state.words.table[w], tries > 0, rules.maxent
    anchor.waste += OVERHEAD
    if noise == FREE:
        perturb(state, sample)
    elif noise == WITHIN and not parts.draw_within(state, slot_of(state, w, t), parse, sample):
        return NONE
    prepare(rules, sample)
    if parse and noise == FREE and not (rules.ranked or maxent) and _loses_again(state, w, sample):
        return NONE
    count = tally.listed if parse and tally.listed else parts.evaluate(state, t, sample)
    tally.listed = count if rules.noise == 0 and noise != DRAWN and not parse else 0
    if rules.noise == 0 and parse:  # all the tries would have these same outputs
        total = total_odds(out, count, maxent)
        count = keep_parses(state, w, count)
        if uniform(state.rng) < (1 - total_odds(out, count, maxent) / total) ** float(tries):
            return NONE
    produced = pick(state.rng, out, count, maxent)
    if noise == WITHIN and maxent:  # the rival was drawn by its odds against the blocker
        half = state.screen.halves[tally.half]
        if produced != half.blocker:
            return NONE
        produced = half.rival
    if not parse:
        tally.produced = produced
    if is_parse(state, w, produced) == parse:
        anchor.waste -= OVERHEAD
        return produced
    certain = rules.noise == 0 and noise != DRAWN and word.tableau == t
    if certain and not (maxent and word.screened) and keep_parses(state, w, count) == count:
        word.epoch, word.risk = tally.epoch, 0.0
    return NONE


@compiled
def _loses_again(state: State, w: int, sample: Sample) -> bool:
    """Whether the wrong output clearly beats every parse, so that other candidates are moot."""
    word, marks, members = state.words.table[w], state.tableaux.marks, state.words.parses.members
    state.tally.effort += (word.stop - word.start + 8) * len(sample.values)
    bar = rough_penalty(marks, state.tally.produced, sample.weights)
    for parse in members[word.start : word.stop]:
        if rough_penalty(marks, signed(parse), sample.weights) <= bar + 1e-9 * (1 + abs(bar)):
            return False
    return True
