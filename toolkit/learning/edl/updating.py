"""The update. Each word has its say on each pair of constraints, and on each of its features."""

import numpy as np

from otk.learning.edl.sampling import fix, rank, toss
from otk.learning.edl.state import BLOCK, FREE, REVERSED, EdlState
from otk.learning.edl.winning import outcome, produce
from otk.learning.kernel.compiling import compiled
from otk.learning.kernel.references import referenced
from otk.learning.kernel.rng import uniform

SMOOTHING = 0.0001  # added to each count, as in the Hidden Structure Suite
_BYTES = 0x0101010101010101


def advance(whole: EdlState, until: int, blocks: int) -> None:
    """Learn `until` so many iterations are done, but pause after this many blocks of pairs."""
    state = referenced(whole)
    clock, totals = state.clock, state.words.totals
    while clock.iterations < until and blocks > 0:
        if clock.block == 0:
            toss(state, clock.samples)
            heard = uniform(state.rng) * totals[-1]
            clock.word = 0
            while clock.online and totals[clock.word] < heard:
                clock.word += 1
        count = min(BLOCK, clock.open - clock.block)
        rank(state, clock.samples, clock.block, count)
        for word in range(clock.word, clock.word + 1 if clock.online else len(totals)):
            produce(state, word, clock.samples)
            _expect_pairs(state, word, count)
            if clock.block == 0 and clock.iterations >= clock.phonotactic:
                _expect_features(state, word)
        clock.block += count
        blocks -= 1
        if clock.block == clock.open:
            _update(state)
            fix(state)
            clock.block = 0
            clock.iterations += 1


@compiled
def _expect_pairs(state: EdlState, word: int, count: int) -> None:
    """Bayes' rule: P(a >> b | word) = x·p / (x·p + y·(1 − p)).

    The word came out x times with a forced above b, and y times with b forced above a.
    """
    pairs, open, expected = state.sampler.pairs, state.sampler.open, state.expected
    counts, weight, first = state.words.counts, state.words.weights[word], state.clock.block
    _count(state)
    for k in range(count):
        a, b = open[first + k, 0], open[first + k, 1]
        above, below = counts[k] * pairs[a, b], counts[REVERSED + k] * pairs[b, a]
        share = weight / (above + below)
        expected[a, b] += above * share
        expected[b, a] += below * share


@compiled
def _count(state: EdlState) -> None:
    """Count the samples in which the word came out, for eight conditions at once, a byte each."""
    counts, samples = state.words.counts, state.clock.samples
    for condition in range(64):
        counts[condition] = SMOOTHING
    for start in range(0, samples, 255):
        right = state.words.right[start : min(start + 255, samples)]
        for bit in range(8):
            sums = 0
            for sample in range(len(right)):
                sums += right[sample] >> bit & _BYTES
            for byte in range(8):
                counts[8 * byte + bit] += sums >> 8 * byte & 255


@compiled
def _expect_features(state: EdlState, word: int) -> None:
    """The same rule, with each feature forced to each of its values, and the ranking free."""
    words, lexicon, inputs = state.words, state.lexicon, state.words.inputs
    features = words.features.members[words.features.starts[word] : words.features.starts[word + 1]]
    gates, stride = words.gates.members[words.gates.starts[word] :], 1
    for i in range(len(features) - 1, -1, -1):
        first, end = np.int64(lexicon.starts[features[i]]), lexicon.starts[features[i] + 1]
        drawn, total = words.values[i], 0.0
        for value in range(end - first):
            count = 0
            for sample in range(state.clock.samples):
                input = inputs[sample] + (value - drawn[sample]) * stride
                count += outcome(state, gates[input], sample) >> FREE & 1
            lexicon.joint[value] = (count + SMOOTHING) * lexicon.probabilities[first + value]
            total += lexicon.joint[value]
        for value in range(end - first):
            lexicon.expected[first + value] += words.weights[word] * lexicon.joint[value] / total
        stride *= end - first


@compiled
def _update(state: EdlState) -> None:
    """Move each probability towards the mean of what the words expect: all the way, in a batch."""
    pairs, open, lexicon = state.sampler.pairs, state.sampler.open, state.lexicon
    rate, expected = state.clock.rate, state.expected
    for i in range(state.clock.open):
        a, b = open[i, 0], open[i, 1]
        total = expected[a, b] + expected[b, a]
        for high, low in ((a, b), (b, a)):
            pairs[high, low] = (1 - rate) * pairs[high, low] + rate * expected[high, low] / total
            expected[high, low] = 0
    for feature in range(len(lexicon.starts) - 1):
        values, total = range(lexicon.starts[feature], lexicon.starts[feature + 1]), 0.0
        for value in values:
            total += lexicon.expected[value]
        for value in values:
            if total:  # some word had the morpheme
                mean = lexicon.expected[value] / total
                lexicon.probabilities[value] *= 1 - rate
                lexicon.probabilities[value] += rate * mean
            lexicon.expected[value] = 0
