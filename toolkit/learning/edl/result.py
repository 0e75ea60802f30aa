"""What a run of EDL leaves behind."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from otk.kernel.edl.engine import Beliefs, Engine
from otk.learning.edl import prediction
from otk.learning.evaluation import Evaluation
from otk.learning.result import Mistake, Result
from otk.model import optima, underlying
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language
from otk.model.lexicon import NOTHING, Morpheme
from otk.results import Column, Part, Table, counted

TEST_DRAWS = 100  # for each word, without an error
_DRAWS = 2_000, 10_000  # the least and the most that are enough to measure an accuracy
_NEGLIGIBLE = 0.02  # a change in a word's probability


@dataclass(frozen=True, eq=False, repr=False)
class EdlResult(Result):
    """A result whose grammar has `pairs`, and perhaps a `lexicon`.

    Its `values` and `wrong_words` are those of the likeliest ranking and the likeliest forms.
    """

    @property
    def success(self) -> bool | None:
        """Whether no word was wrong in 100 fresh draws each; None if the data vary."""
        return super().success and self.learned_after is not None

    @property
    def learned_after(self) -> int | None:
        """The iteration at which the test of success was passed, which ended the run."""
        return self.statistics["learned_after"]  # type: ignore[no-any-return]

    @property
    def pairs(self) -> dict[str, dict[str, float]]:
        """`pairs["A"]["B"]` is the probability that A dominates B."""
        places, pairs = self.grammar.positions, self.grammar.pairs or ()
        names = list(self.values)
        return {a: {b: pairs[places[a]][places[b]] for b in names if b != a} for a in names}

    @property
    def lexicon(self) -> dict[str, str]:
        """Each morpheme's likeliest underlying form."""
        return {morpheme.name: morpheme.likeliest for morpheme in self.grammar.lexicon}

    @cached_property
    def open_features(self) -> dict[str, list[tuple[str, ...]]]:
        """For each morpheme, the features that make no difference to any of its words.

        A feature is given as the likeliest form, and then those that differ from it only there.
        """
        if not self.grammar.lexicon:
            return {}
        words, grammar = self.language.words, self.grammar
        shares = self._engine(grammar, self.language, self.state).shares(_DRAWS[0])
        outcomes: dict[str, list[Floats]] = {name: [] for name in grammar.morphemes}
        for word, own in zip(words, shares, strict=True):
            parts = underlying.entries(grammar, word.morphemes)
            table = own.reshape([len(part.forms) for part in parts])
            for part in parts:
                others = tuple(
                    slice(None) if p is part else p.probabilities.argmax() for p in parts
                )
                outcomes[part.name].append(table[others])
        return {m.name: list(_open_features(m, outcomes[m.name])) for m in grammar.lexicon}

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:
        grammar = self.grammar
        return tuple(
            Mistake(
                input=grammar.tableaux[word.tableaux[0]].input,
                expected=word.output,
                produced=grammar.candidates[produced],
                parse="".join(prediction.parses(grammar, word)[:1]),
            )
            for word in (prediction.with_input(grammar, each) for each in self.wrong_words)
            for produced in optima.wrong_outputs(grammar, word)[:1]
        )

    @cached_property
    def solvable(self) -> bool | None:
        hidden = any(word.morphemes or len(word.tableaux) > 1 for word in self.language.words)
        return super().solvable if self.wrong_words and not hidden else None

    @cached_property
    def evaluation(self) -> Evaluation:
        """What the learned probabilities predict."""
        return prediction.predict(self.grammar, self.language, trials=_DRAWS[1], seed=self._seed)

    @property
    def state(self) -> Floats:
        return Beliefs.of(self.grammar).row

    def chances(self, states: Floats, grammar: Grammar, language: Language, trials: int) -> Floats:
        # The words share their draws, so their mean needs more of them than each word does.
        draws = min(trials * len(language.words), int(np.clip(trials, *_DRAWS)))
        engine, found = self._engine(grammar, language, states[0]), dict[bytes, Floats]()
        for state in states:
            if state.tobytes() not in found:  # after success, nothing changes
                engine.given(Beliefs.from_row(state, len(grammar.names)))
                found[state.tobytes()] = engine.chances(draws)
        return np.array([found[state.tobytes()] for state in states])

    def verdict(self) -> str:
        if self.success is None:
            return super().verdict()
        count, unit = len(self.language.words), self.settings.algorithm.unit
        test = f"{TEST_DRAWS} fresh draws for each of {counted(count, 'word')}"
        every = f"tested every {self.settings.test_every:,}"
        if self.success:
            return f"Success after {self.learned_after:,} {unit} ({every}): no error in {test}."
        wrong = len(self.wrong_words)
        return (
            f"Not learned in {self.settings.iterations:,} {unit} ({every}): success is no error in "
            f"{test}.\nThe likeliest ranking gets "
            + (f"{wrong:,} of them wrong." if wrong else "them right, so more --iterations may do.")
        )

    def parts(self) -> Iterator[Part]:
        answer, *rest = super().parts()
        yield answer
        yield f"Likeliest ranking: {' >> '.join(self.values)}"
        if self.grammar.lexicon:
            yield self._lexicon_table()
        names = list(self.values)
        yield Table(
            "pairs",
            "The probability that each row's constraint dominates each column's:",
            ["Constraint", *(Column(name, ".2f") for name in names)],
            [(name, *map(row.get, names)) for name, row in self.pairs.items()],
        )
        shown = {"values": False, "words": not self.language.varies}
        for part in rest:
            if isinstance(part, Table) and part.name in shown:
                yield Table(part.name, part.title, part.columns, part.rows, not shown[part.name])
            else:
                yield part

    def to_dict(self) -> dict[str, Any]:
        words = zip(self.language.words, self.word_accuracies.tolist(), strict=True)
        return super().to_dict() | {
            "pairs": self.pairs,
            "words": [{"input": w.input, "word": w.output, "accuracy": p} for w, p in words],
            "lexicon": self.lexicon,
            "lexicon_probabilities": {m.name: _certainty(m) for m in self.grammar.lexicon},
            "open_features": {m: list(map(list, each)) for m, each in self.open_features.items()},
        }

    def __repr__(self) -> str:
        return f"<EdlResult: success={self.success}, seed={self.settings.seed}>"

    @property
    def _seed(self) -> int:
        return ((self.settings.seed or 0) + 1) % 2**64  # not the draws that it learned from

    def _engine(self, grammar: Grammar, language: Language, state: Floats) -> Engine:
        free = replace(grammar, fixed_rankings=(), lexicon=self.grammar.lexicon)
        engine = Engine(free, language.words, self._seed)
        engine.given(Beliefs.from_row(state, len(grammar.names)))
        return engine

    def _lexicon_table(self) -> Table:
        def left_open(name: str) -> str:
            features = self.open_features[name]
            return "; ".join(" ~ ".join(form or NOTHING for form in each) for each in features)

        return Table(
            "lexicon",
            "Each morpheme's likeliest underlying form, and the forms that would do as well:",
            ["Morpheme", "Form", Column("Probability", ".3f"), "Left open"],
            [
                (m.name, m.likeliest or NOTHING, _certainty(m), left_open(m.name))
                for m in self.grammar.lexicon
            ],
        )


def _certainty(morpheme: Morpheme) -> float:
    """The probability of the likeliest form, which several choices of features may spell."""
    likeliest = morpheme.likeliest
    both = zip(morpheme.forms, morpheme.probabilities.tolist(), strict=True)
    return min(math.fsum(probability for form, probability in both if form == likeliest), 1.0)


def _open_features(morpheme: Morpheme, outcomes: list[Floats]) -> Iterator[tuple[str, ...]]:
    """Each of the `outcomes` has one word's probability under each of the morpheme's forms."""
    best, stride = int(morpheme.probabilities.argmax()), len(morpheme.forms)
    for size in morpheme.shape:
        stride //= size
        first = best - best // stride % size * stride
        same = [
            morpheme.forms[other]
            for other in (best, *range(first, first + size * stride, stride))
            if all(abs(word[other] - word[best]) < _NEGLIGIBLE for word in outcomes)
        ]
        if len(set(same)) > 1:
            yield tuple(dict.fromkeys(same))
