"""In which samples and conditions a word comes out as it was heard."""

import numpy as np

from otk.kernel.build.compiling import compiled, inlined
from otk.kernel.build.references import referenced
from otk.kernel.edl.circuit import ALL, ONE
from otk.kernel.edl.sampling import draw, fix
from otk.kernel.edl.state import EVERY, FREE, EdlState
from otk.kernel.rng import uniform
from otk.kernel.state import Floats


def survey(whole: EdlState, draws: int, wins: Floats) -> None:
    """Add to `wins`, for each of `words.gates`, in how many of these free draws it holds."""
    state = referenced(whole)
    fix(state)
    gates = state.words.gates.members
    while draws > 0:
        samples = _draw_freely(state, draws)
        draws -= samples
        for i in range(len(gates)):
            _work_out(state, gates[i])
            holds, count = state.gates.masks[gates[i]], 0
            for sample in range(samples):
                count += holds[sample] >> FREE & 1
            wins[i] += count


def examine(whole: EdlState, draws: int, first: int, words: int) -> int:
    """Give these words fresh draws in turn, and return how many passed before the first error."""
    state = referenced(whole)
    for passed in range(words):
        left = draws
        while left > 0:
            samples = _draw_freely(state, left)
            left -= samples
            produce(state, (first + passed) % len(state.words.weights), samples)
            for sample in range(samples):
                if not state.words.right[sample] >> FREE & 1:
                    return passed
    return words


@compiled
def _draw_freely(state: EdlState, wanted: int) -> int:
    samples: int = min(wanted, state.clock.samples)
    draw(state, samples, np.int64(0), np.int64(0))
    return samples


@compiled
def produce(state: EdlState, word: int, samples: int) -> None:
    """Draw the word's input for each sample, and note in `words.right` where the word comes out."""
    words, rng, right, inputs = state.words, state.rng, state.words.right, state.words.inputs
    starts, probabilities = state.lexicon.starts, state.lexicon.probabilities
    features = words.features.members[words.features.starts[word] : words.features.starts[word + 1]]
    gates = words.gates.members[words.gates.starts[word] :]
    if not len(features):
        _work_out(state, gates[0])
        holds = state.gates.masks[gates[0]]
        for sample in range(samples):
            right[sample] = holds[sample]
        return
    for sample in range(samples):
        inputs[sample] = 0
    for i in range(len(features)):
        shares, values = (
            probabilities[starts[features[i]] : starts[features[i] + 1]],
            words.values[i],
        )
        for sample in range(samples):
            left, value = uniform(rng), 0
            for v in range(len(shares) - 1):
                left -= shares[v]
                value += left >= 0
            values[sample] = value
            inputs[sample] = inputs[sample] * len(shares) + value
    for sample in range(samples):
        right[sample] = outcome(state, gates[inputs[sample]], sample)


@inlined
def outcome(state: EdlState, gate: int, sample: int) -> int:
    """Return where a gate holds in one of the latest draws."""
    if state.gates.stamps[gate] != state.clock.stamp:
        _work_out(state, gate)
    return state.gates.masks[gate, sample]  # type: ignore[no-any-return]


@compiled
def _work_out(state: EdlState, last: int) -> None:
    gates, stamp = state.gates, state.clock.stamp
    masks, stamps, starts, parts = (
        gates.masks,
        gates.stamps,
        gates.parts.starts,
        gates.parts.members,
    )
    for need in range(gates.needs.starts[last], gates.needs.starts[last + 1]):
        gate = gates.needs.members[need]
        if stamps[gate] == stamp:
            continue
        if gates.kinds[gate] == ONE:
            first, size = np.int64(starts[gate]), starts[gate + 1] - starts[gate]
            for sample in range(masks.shape[1]):
                drawn = parts[first + np.int64(uniform(state.rng) * size)]
                masks[gate, sample] = masks[drawn, sample]
            stamps[gate] = stamp
            continue
        # A disjunction is a conjunction with everything negated, so one loop does for both.
        holds, negated = masks[gate], 0 if gates.kinds[gate] == ALL else EVERY
        for sample in range(len(holds)):
            holds[sample] = ~negated
        for i in range(starts[gate], starts[gate + 1]):
            part = masks[parts[i]]
            for sample in range(len(holds)):
                holds[sample] = (holds[sample] ^ negated) & (part[sample] ^ negated) ^ negated
        if gates.shares[gate] < 1:
            for sample in range(len(holds)):
                holds[sample] *= uniform(state.rng) < gates.shares[gate]
        stamps[gate] = stamp
    stamps[last] = stamp
