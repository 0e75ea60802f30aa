"""What a run of EDL leaves behind."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from otk.learning.learners.edl import TEST_DRAWS
from otk.learning.result import Result
from otk.model import underlying
from otk.model.grammar import Floats
from otk.model.lexicon import NOTHING, Morpheme
from otk.prediction.pairwise import DRAWS, Pairwise
from otk.results import Column, Part, Table, advised, counted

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
        return {
            a: {b: pairs[places[a]][places[b]] for b in names if b != a}
            for names in self.grammar.hierarchies
            for a in names
        }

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
        shares = Pairwise(grammar, 0).engine(words).shares(DRAWS[0])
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
    def solvable(self) -> bool | None:
        hidden = any(word.morphemes or len(word.tableaux) > 1 for word in self.language.words)
        return super().solvable if self.wrong_words and not hidden else None

    def verdict(self) -> str:
        if self.success is None:
            return super().verdict()
        count, unit = len(self.language.words), self.settings.algorithm.unit
        test = f"{TEST_DRAWS} fresh draws for each of {counted(count, 'word')}"
        every = f"tested every {self.settings.test_every:,}"
        if self.success:
            return f"Success after {self.learned_after:,} {unit} ({every}): no error in {test}."
        wrong = len(self.wrong_words)
        text = (
            f"Not learned in {self.settings.iterations:,} {unit} ({every}): success is no error in "
            f"{test}.\nThe likeliest ranking gets "
        )
        if wrong:
            return f"{text}{wrong:,} of them wrong."
        return advised(f"{text}them right.", "more --iterations may do.")

    def parts(self) -> Iterator[Part]:
        answer, *rest = super().parts()
        yield answer
        yield f"Likeliest ranking: {'; '.join(map(' >> '.join, self.grammar.hierarchies))}"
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
