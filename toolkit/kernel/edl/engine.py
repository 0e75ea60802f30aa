"""The compiled code as Python sees it. Each call is short, so that Ctrl-C and progress work."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from otk.errors import OtkError
from otk.kernel.build.compiling import entry
from otk.kernel.edl import updating, winning
from otk.kernel.edl.circuit import Circuit, circuit_of
from otk.kernel.edl.sampling import CERTAIN
from otk.kernel.edl.state import (
    CLOCK,
    STRETCH,
    Counts,
    EdlState,
    Gates,
    Heard,
    Lexicon,
    Lists,
    Masks,
    Sampler,
)
from otk.kernel.rng import seeded
from otk.model import underlying
from otk.model.grammar import Floats, Grammar
from otk.model.language import Word
from otk.model.values import STRATUM_GAP

MAX_BYTES = 700_000_000
_EFFORT = 50_000_000  # steps before Python gets a turn: some tens of milliseconds
_VECTOR = 32  # loops over the samples are quickest in multiples of this


class Beliefs(NamedTuple):
    """All that is learned: P(a >> b), and the probability of each value of each feature."""

    pairs: Floats
    features: Floats

    @staticmethod
    def of(grammar: Grammar, pairs: Floats | None = None) -> "Beliefs":
        features = [p for m in grammar.lexicon for feature in m.features for p in feature]
        return Beliefs(np.array(grammar.pairs if pairs is None else pairs), np.array(features))

    @staticmethod
    def from_row(row: Floats, constraints: int) -> "Beliefs":
        return Beliefs(row[: constraints**2].reshape(constraints, -1), row[constraints**2 :])

    @property
    def row(self) -> Floats:
        return np.concatenate([self.pairs.ravel(), self.features])


class Engine:
    """Learns these words, or measures how often they come out, from the beliefs it is `given`."""

    def __init__(
        self, grammar: Grammar, words: Sequence[Word], seed: int, samples: int = 2 * _VECTOR
    ) -> None:
        self.grammar, self.words = grammar, words
        circuit = circuit_of(grammar)
        self.state = state = _state(grammar, circuit, words, seed, samples)
        self._fixed = (*grammar.fixed_rankings, *circuit.apart)
        self.clock = state.clock
        self._draw = len(grammar.names) ** 3  # the effort that one takes
        self._judging = len(state.gates.parts.members) // 8 + len(state.words.gates.members)
        self._suspect = 0

    @property
    def beliefs(self) -> Beliefs:
        return Beliefs(self.state.sampler.pairs.copy(), self.state.lexicon.probabilities.copy())

    def given(self, beliefs: Beliefs) -> None:
        """Start from these beliefs. The grammar's fixed rankings come before all others."""
        sampler, n = self.state.sampler, len(self.grammar.names)
        sampler.pairs[:], self.state.lexicon.probabilities[:] = beliefs
        priority = np.minimum(sampler.pairs, sampler.pairs.T)
        for high, low in self._fixed:
            sampler.pairs[high, low], sampler.pairs[low, high] = 1, 0
            priority[high, low] = priority[low, high] = -1
        pairs = np.triu_indices(n, 1)
        sampler.open[:] = np.transpose(pairs)[np.argsort(priority[pairs], kind="stable")]
        sampler.fixed[:] = -np.eye(*sampler.fixed.shape, dtype=np.int64)
        self.clock["open"], self.clock["block"] = len(sampler.open), 0
        entry(winning.survey)(self.state, 0, np.zeros(0))  # no draws, but it fixes what is certain

    def advance(self, until: int, pause: Callable[[], object] = lambda: None) -> None:
        """Learn until so many iterations are done in all."""
        blocks = max(_EFFORT // (self.clock["samples"] * (self._draw + self._judging)), 1)
        while self.clock["iterations"] < until:
            entry(updating.advance)(self.state, until, blocks)
            pause()

    def passes(self, draws: int) -> bool:
        """Whether each word is right in this many draws of its own. The last to fail goes first."""
        left = len(self.words)
        while left:
            some = min(max(_EFFORT // (draws * self._draw), 1), left)
            passed = entry(winning.examine)(self.state, draws, self._suspect, some)
            self._suspect = (self._suspect + passed) % len(self.words)
            if passed < some:
                return False
            left -= some
        return True

    def shares(
        self, draws: int, progress: Callable[[int, int], None] | None = None
    ) -> list[Floats]:
        """Return how often each word comes out from each of its inputs."""
        gates = self.state.words.gates
        wins, some = np.zeros(len(gates.members)), max(_EFFORT // (self._draw + self._judging), 1)
        for done in range(0, draws, some):
            entry(winning.survey)(self.state, min(some, draws - done), wins)
            if progress:
                progress(min(done + some, draws), draws)
        return np.split(wins / draws, gates.starts[1:-1])

    def chances(self, draws: int) -> Floats:
        """Return each word's probability: the rankings are drawn, and the inputs summed over."""
        shares = self.shares(draws)
        if not self.grammar.lexicon:
            return np.concatenate(shares)
        grammar = self.with_lexicon()
        return np.array(
            [
                min(own @ underlying.chances(grammar, word.morphemes), 1)
                for word, own in zip(self.words, shares, strict=True)
            ]
        )

    def with_lexicon(self) -> Grammar:
        """Return the grammar with the lexicon that is now believed."""
        left = iter(self.state.lexicon.probabilities.tolist())
        lexicon = tuple(
            replace(m, features=tuple(tuple(next(left) for _ in each) for each in m.features))
            for m in self.grammar.lexicon
        )
        return replace(self.grammar, lexicon=lexicon)

    def likeliest(self) -> Floats:
        """Return values for the ranking in which each pair goes its likelier way.

        If those ways form a cycle, the least certain gives way.
        """
        beliefs, sampler = self.beliefs, self.state.sampler
        above = np.triu(beliefs.pairs >= beliefs.pairs.T, 1)
        # Certain enough to be fixed, and still in their order of certainty.
        doubts = np.minimum(beliefs.pairs, beliefs.pairs.T) * CERTAIN
        self.given(beliefs._replace(pairs=np.where(above | np.tril(~above.T, -1), 1, doubts)))
        values = STRATUM_GAP * np.count_nonzero(sampler.fixed, axis=1)
        self.given(beliefs)
        return np.asarray(values, np.float64)

    def wrong_words(self, values: Floats) -> tuple[Word, ...]:
        """Return the words that may not come out under this ranking and the likeliest forms."""
        beliefs, grammar = self.beliefs, self.with_lexicon()
        self.given(beliefs._replace(pairs=(values[:, None] > values).astype(np.float64)))
        shares = self.shares(10 * _VECTOR)  # one would do, but for ties
        self.given(beliefs)
        return tuple(
            word
            for word, own in zip(self.words, shares, strict=True)
            if own[underlying.chances(grammar, word.morphemes).argmax()] < 1
        )


def _state(
    grammar: Grammar, circuit: Circuit, words: Sequence[Word], seed: int, samples: int
) -> EdlState:
    n = len(grammar.names)
    outcomes = [_outcomes(circuit, word) for word in words]
    rows, width = circuit.cells + len(circuit.gates), -(-samples // _VECTOR) * _VECTOR
    if (size := 8 * rows * width + 4 * n * n * len(words)) > MAX_BYTES:
        raise OtkError(
            f"EDL with {n:,} constraints, {len(words):,} words and {samples:,} samples needs "
            f"{size // 10**6:,} MB, and the limit is {MAX_BYTES // 10**6} MB; use fewer of them."
        )
    clock = np.zeros(1, CLOCK)[0]
    clock["samples"], clock["rate"] = samples, 1
    counts = [len(morpheme.features) for morpheme in grammar.lexicon]
    ends = dict(zip(grammar.morphemes, accumulate(counts), strict=True))
    features = [
        [
            feature
            for morpheme in underlying.entries(grammar, word.morphemes)
            for feature in range(ends[morpheme.name] - len(morpheme.features), ends[morpheme.name])
        ]
        for word in words
    ]
    starts = np.cumsum([0, *(size for m in grammar.lexicon for size in m.shape)], dtype=np.uint32)
    weights, pairs = np.array([word.weight for word in words], np.float64), n * (n - 1) // 2
    sizes = np.diff(starts).tolist()
    most = max(sum(sizes[feature] for feature in own) for own in features)
    nothing: list[Sequence[int]] = [()] * circuit.cells
    rankings = [_ranking(n) for _ in range(3)]
    return EdlState(
        clock,
        seeded(seed),
        Sampler(
            np.zeros((n, n)),
            *np.zeros((2, pairs, 2), np.uint16),
            *rankings,
            *(ranking.ctypes.data for ranking in rankings),
        ),
        Gates(
            np.zeros((rows, width), np.int64),
            _lists([*nothing, *(parts for _, parts, _ in circuit.gates)]),
            np.array([0] * circuit.cells + [gate[0] for gate in circuit.gates], np.uint32),
            np.array([1] * circuit.cells + [gate[2] for gate in circuit.gates], np.float64),
            _lists([*nothing, *circuit.needs]),
            np.zeros(rows, np.int64),
        ),
        Heard(
            weights,
            weights.cumsum(),
            _lists(features),
            _lists(outcomes),
            right=np.zeros(samples, np.int64),
            inputs=np.zeros(samples, np.int64),
            values=np.zeros((max(map(len, features), default=0), samples), np.int64),
        ),
        Lexicon(starts, *np.zeros((2, starts[-1]))),
        Counts(np.zeros((len(words), 2 * pairs), np.int32), np.zeros((len(words), most), np.int32)),
    )


def _outcomes(circuit: Circuit, word: Word) -> list[int]:
    """Return for each of the word's inputs the gate that holds where the word comes out."""
    if not word.morphemes:
        return [circuit.winning(word.parses)]
    parses = circuit.by_tableau(word.parses)
    return [circuit.winning(parses.get(t, ())) for t in word.inputs]


def _ranking(n: int) -> Masks:
    """Return rows of whole stretches, none of which straddles more cache lines than it must."""
    size = n * -(-n // STRETCH) * STRETCH
    spare = np.zeros(size + 8, np.int64)
    return spare[-spare.ctypes.data // 8 % 8 :][:size].reshape(n, -1)


def _lists(lists: Sequence[Sequence[int]]) -> Lists:
    starts = np.cumsum([0, *map(len, lists)], dtype=np.uint32)
    return Lists(starts, np.fromiter(chain.from_iterable(lists), np.uint32))
