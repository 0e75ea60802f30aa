"""The update. Each word has its say on each pair of constraints, and on each of its features."""

import numpy as np

from otk.kernel.build.compiling import compiled
from otk.kernel.build.references import referenced
from otk.kernel.edl.sampling import draw, fix
from otk.kernel.edl.state import BLOCK, FREE, EdlState, Whole
from otk.kernel.edl.winning import outcome, produce
from otk.kernel.rng import uniform

SMOOTHING = 0.0001  # added to each count, as in the Hidden Structure Suite
_BYTES = 0x0101010101010101


def advance(whole: EdlState, until: int, blocks: int) -> None:
    """Learn `until` so many iterations are done, but pause after this many blocks."""
    state = referenced(whole)
    clock, totals = state.clock, state.words.totals
    while clock.iterations < until and blocks > 0:
        if clock.online and clock.block == 0:
            heard, clock.word = uniform(state.rng) * totals[-1], 0
            while totals[clock.word] < heard:
                clock.word += 1
        words = range(clock.word, clock.word + 1 if clock.online else len(totals))
        # A pair's two conditions never share a block, so that their counts are independent.
        size = min(BLOCK, clock.open)
        first, lexical = clock.block * size, clock.iterations >= clock.phonotactic
        count = min(size, 2 * clock.open - first)
        draw(state, clock.samples, first, count)
        for word in words:
            produce(state, word, clock.samples)
            _count_pairs(state, word, first, count)
            if lexical and clock.block < 2:
                _count_features(state, word)
        clock.block += 1
        blocks -= 1
        if clock.block >= 2 and first + count == 2 * clock.open:
            _update_pairs(state, words)
            if lexical:
                _update_features(state, words)
            fix(state)
            clock.block = 0
            clock.iterations += 1


@compiled
def _count_pairs(state: EdlState, word: int, first: int, count: int) -> None:
    """Count for eight conditions at once, in a byte each."""
    counts, samples = state.counts.pairs[word, first : first + count], state.clock.samples
    for condition in range(count):
        counts[condition] = 0
    for start in range(0, samples, 255):
        right = state.words.right[start : min(start + 255, samples)]
        for bit in range(8):
            sums = 0
            for sample in range(len(right)):
                sums += right[sample] >> bit & _BYTES
            for condition in range(bit, count, 8):
                counts[condition] += sums >> (condition - bit) & 255


@compiled
def _count_features(state: EdlState, word: int) -> None:
    """The values take turns between the first two blocks, again for independent counts."""
    words, starts, inputs = state.words, state.lexicon.starts, state.words.inputs
    features = words.features.members[words.features.starts[word] : words.features.starts[word + 1]]
    gates = words.gates.members[words.gates.starts[word] : words.gates.starts[word + 1]]
    stride, place = len(gates), 0
    for i in range(len(features)):
        size: Whole = np.int64(starts[features[i] + 1] - starts[features[i]])
        stride, drawn = stride // size, words.values[i]
        for value in range(state.clock.block, size, 2):
            count = 0
            for sample in range(state.clock.samples):
                input = inputs[sample] + (value - drawn[sample]) * stride
                count += outcome(state, gates[input], sample) >> FREE & 1
            state.counts.features[word, place + value] = count
        place += size


@compiled
def _update_pairs(state: EdlState, words: range) -> None:
    """Move p = P(a >> b) towards the words' mean of x·p / (x·p + y·(1 − p)): Bayes' rule.

    A word came out x times with a forced above b, and y times with b forced above a.
    """
    pairs, open, rate = state.sampler.pairs, state.sampler.open, state.clock.rate
    counts, weights, left = state.counts.pairs, state.words.weights, state.clock.open
    for i in range(left):
        a, b, above, below = open[i, 0], open[i, 1], 0.0, 0.0
        for word in words:
            x = (counts[word, i] + SMOOTHING) * pairs[a, b]
            y = (counts[word, left + i] + SMOOTHING) * pairs[b, a]
            share = weights[word] / (x + y)
            above += x * share
            below += y * share
        pairs[a, b] = (1 - rate) * pairs[a, b] + rate * above / (above + below)
        pairs[b, a] = (1 - rate) * pairs[b, a] + rate * below / (above + below)


@compiled
def _update_features(state: EdlState, words: range) -> None:
    """The same rule for each value of a feature, over the words that have its morpheme."""
    starts, probabilities, expected = (
        state.lexicon.starts,
        state.lexicon.probabilities,
        state.lexicon.expected,
    )
    features, rate = state.words.features, state.clock.rate
    for word in words:
        counts = state.counts.features[word]
        for feature in features.members[features.starts[word] : features.starts[word + 1]]:
            own, total = probabilities[starts[feature] : starts[feature + 1]], 0.0
            for value in range(len(own)):
                total += (counts[value] + SMOOTHING) * own[value]
            for value in range(len(own)):
                share = (counts[value] + SMOOTHING) * own[value] / total
                expected[starts[feature] + value] += state.words.weights[word] * share
            counts = counts[len(own) :]
    for feature in range(len(starts) - 1):
        values, total = range(starts[feature], starts[feature + 1]), 0.0
        for v in values:
            total += expected[v]
        for v in values:
            if total:  # some word had the morpheme
                probabilities[v] = (1 - rate) * probabilities[v] + rate * expected[v] / total
            expected[v] = 0
