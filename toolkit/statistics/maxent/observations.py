"""Data as arrays: the tableaux that are attested, and each word's parses and count."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language


@dataclass(frozen=True, eq=False)
class Stretches:
    """Divides an array into consecutive groups of these `sizes`."""

    sizes: Ints

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    def sums(self, entries: Floats) -> Floats:
        return np.add.reduceat(entries, self.starts)

    def spread(self, one_each: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(one_each, self.sizes, axis=0)

    def normalised(self, logs: Floats) -> tuple[Floats, Floats]:
        """Return log Σ exp for each group, and each entry's share of its group."""
        peaks = np.maximum.reduceat(logs, self.starts)
        odds = np.exp(logs - self.spread(peaks))
        sums = self.sums(odds)
        return peaks + np.log(sums), odds / self.spread(sums)

    def centred(self, rows: Floats, shares: Floats) -> Floats:
        """Return each row less its group's mean, given its share of the group."""
        return np.asarray(rows - self.spread(self.sums(shares[:, None] * rows)))


@dataclass(frozen=True, eq=False)
class Observations:
    """Tableaux with equal marks are kept once, and so are the words that then coincide.

    `marks` has a row for each candidate, grouped into `tableaux`. Only differences matter, so they
    are counted from an attested candidate's, which keeps sums exact where that is nearly certain.
    `parses` lists such rows, grouped into `words`, and `inputs` counts the tableaux that a word
    may come from. `places` gives the place of each of the language's words.
    """

    marks: Floats
    tableaux: Stretches
    parses: Ints
    words: Stretches
    inputs: Ints
    counts: Floats
    places: Ints

    @classmethod
    def of(cls, grammar: Grammar, language: Language) -> Self:
        offsets = np.zeros(len(grammar.tableaux), dtype=np.int64)
        starts: dict[bytes, int] = {}
        tables, size = [], 0
        heard = {  # an attested candidate for each tableau, if one is known
            t: word.parses[0] - grammar.starts[t] if len(word.tableaux) == 1 else 0
            for word in sorted(language.words, key=lambda word: word.weight)
            for t in word.tableaux
        }
        for t in sorted(heard):
            marks = grammar.tableaux[t].marks
            offsets[t] = starts.setdefault(marks.tobytes(), size)
            if offsets[t] == size:
                tables.append(marks - marks[heard[t]])
                size += len(marks)
        shifts = np.repeat(offsets - grammar.starts[:-1], np.diff(grammar.starts))
        row_of = (np.arange(len(shifts)) + shifts).tolist()
        kinds: dict[tuple[int, tuple[int, ...]], int] = {}
        places = [
            kinds.setdefault((len(w.tableaux), tuple(row_of[p] for p in w.parses)), len(kinds))
            for w in language.words
        ]
        return cls(
            marks=np.asfortranarray(np.concatenate(tables)),  # long columns multiply fastest
            tableaux=Stretches(np.array([len(marks) for marks in tables])),
            parses=np.array([row for _, parses in kinds for row in parses]),
            words=Stretches(np.array([len(parses) for _, parses in kinds])),
            inputs=np.array([inputs for inputs, _ in kinds]),
            counts=np.asarray(np.bincount(places, [w.weight for w in language.words]), float),
            places=np.array(places),
        )

    @property
    def hidden(self) -> bool:
        """Whether some word has several parses, so that the likelihood may have several peaks."""
        return len(self.parses) > len(self.counts)

    @cached_property
    def parse_tableaux(self) -> Ints:
        return self.tableaux.starts.searchsorted(self.parses, side="right") - 1

    @cached_property
    def packed(self) -> tuple[Any, Any]:
        """The marks and their transpose, as they multiply fastest: large tables may be sparse."""
        from scipy.sparse import csr_array

        sparse = np.count_nonzero(self.marks) < self.marks.size / 8 - 5_000
        marks = csr_array(self.marks) if sparse else self.marks
        return marks, marks.T

    @cached_property
    def spans(self) -> Floats:
        """The size of each constraint's largest contrast, or 1 if it has none."""
        largest = abs(self.marks).max(axis=0)
        return np.where(largest > 0, largest, 1.0)
