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
        if len(self.sizes) == 1:  # which may be too large to copy often
            return np.asarray(rows - shares @ rows)
        return np.asarray(rows - self.spread(self.sums(shares[:, None] * rows)))


@dataclass(frozen=True, eq=False)
class Observations:
    """Tableaux with equal marks are kept once, and so are the words that then coincide.

    `marks` has a row for each candidate, grouped into `tableaux`. Only differences matter, so they
    are counted from an attested candidate's, which keeps sums exact where that is nearly certain.
    `parses` lists such rows, grouped into `words`, and `inputs` counts the tableaux that a word
    may come from. `places` gives the place of each of the language's words, and
    `alphabet` lists the constraints by name, for whatever must not depend on their columns.

    Among a phonotactic grammar's strings, those with equal marks share a row. `log_copies` then
    has the logarithm of how many each row stands for.
    """

    marks: Floats
    tableaux: Stretches
    parses: Ints
    words: Stretches
    inputs: Ints
    counts: Floats
    places: Ints
    alphabet: Ints
    log_copies: Floats | None = None

    @classmethod
    def of(cls, grammar: Grammar, language: Language) -> Self:
        alphabet, rows = np.argsort(grammar.names), np.zeros(len(grammar.marks), dtype=np.int64)
        keys = grammar.marks @ np.cos(np.arange(len(alphabet)))  # to put candidates in one order
        homes = np.repeat(np.arange(len(grammar.tableaux)), np.diff(grammar.starts))
        ordered, edges = np.lexsort((keys, homes)), grammar.starts.tolist()
        starts: dict[bytes, int] = {}
        tables, size = [], 0
        heard = {  # an attested candidate for each tableau, if one is known
            t: word.parses[0] if len(word.tableaux) == 1 else edges[t]
            for word in sorted(language.words, key=lambda word: word.weight)
            for t in word.tableaux
        }
        log_copies = None
        for t in sorted(heard):
            own = ordered[edges[t] : edges[t + 1]]
            if grammar.strings:
                fresh = _differing(grammar.marks, own)
                rows[own] = fresh.cumsum() - 1
                log_copies = np.log(np.bincount(rows))
                tables.append(grammar.marks[own[fresh]])
                tables[0] -= grammar.marks[heard[t]]
                break
            marks = grammar.marks[own]
            start = starts.setdefault(marks.tobytes(), size)
            rows[own] = np.arange(start, start + len(own))
            if start == size:
                tables.append(marks - grammar.marks[heard[t]])
                size += len(marks)
        row_of = rows.tolist()
        kinds: dict[tuple[int, tuple[int, ...]], int] = {}
        places = [
            kinds.setdefault(
                (len(w.tableaux), tuple(sorted(row_of[p] for p in w.parses))), len(kinds)
            )
            for w in language.words
        ]
        shape = sum(map(len, tables)), len(alphabet)
        columns = np.empty(shape, order="F")  # long columns multiply fastest
        return cls(
            marks=np.concatenate(tables, out=columns),
            tableaux=Stretches(np.array([len(marks) for marks in tables])),
            parses=np.array([row for _, parses in kinds for row in parses]),
            words=Stretches(np.array([len(parses) for _, parses in kinds])),
            inputs=np.array([inputs for inputs, _ in kinds]),
            counts=np.asarray(np.bincount(places, [w.weight for w in language.words]), float),
            places=np.array(places),
            alphabet=alphabet,
            log_copies=log_copies,
        )

    @property
    def hidden(self) -> bool:
        """Whether some word has several parses, so that the likelihood may have several peaks."""
        return len(self.parses) > len(self.counts)

    @cached_property
    def parse_tableaux(self) -> Ints:
        return self.tableaux.starts.searchsorted(self.parses, side="right") - 1

    @cached_property
    def live(self) -> NDArray[np.bool_]:
        """Tell which rows are in a tableau that has tokens, as in a fold some have not."""
        tokens = np.bincount(self.parse_tableaux, self.words.spread(self.counts))
        return self.tableaux.spread(tokens > 0)

    @cached_property
    def contrasts(self) -> Floats:
        """Their differences in marks, over the `spans`."""
        rows = self.marks[self.live & self.marks.any(axis=1)]
        return np.asarray(np.divide(rows, self.spans, out=rows))

    @cached_property
    def felt(self) -> Ints:
        """The constraints that make such a difference, in the order of their names."""
        return np.asarray(self.alphabet[np.asarray(self.contrasts.any(axis=0))[self.alphabet]])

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
        largest = np.maximum(self.marks.max(axis=0), -self.marks.min(axis=0))
        return np.where(largest > 0, largest, 1.0)


def _differing(marks: Floats, order: Ints) -> NDArray[np.bool_]:
    """Tell which rows differ from the one before, in this order, without copying them all."""
    pieces = (marks[order[k : k + 4097]] for k in range(0, len(order), 4096))
    return np.concatenate([[True], *((rows[1:] != rows[:-1]).any(axis=1) for rows in pieces)])
