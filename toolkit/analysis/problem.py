"""Data as a problem of choice: each word must win with one of its parses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from otk.analysis.bits import bits, members, union
from otk.analysis.ercs import Ercs, fixed_rows
from otk.analysis.limits import CELLS, LimitReached
from otk.errors import OtkError
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Word


def theory(grammar: Grammar, framework: str | None) -> Framework:
    """Return OT or HG: the one named, or else the one that the grammar's own is a kind of."""
    if not isinstance(grammar, Grammar):
        raise OtkError("the first argument must be a grammar.", getattr(grammar, "source", None))
    if framework is None:
        return Framework.OT if grammar.framework == Framework.OT else Framework.HG
    named = Framework.named(framework)
    if named not in (Framework.OT, Framework.HG):
        raise OtkError(f"exact answers are for rankings or weights, not {named}; choose ot or hg.")
    return named


@dataclass(frozen=True, eq=False)
class Contest:
    """Candidates, numbered through the grammar, and their marks."""

    candidates: Ints
    marks: Floats


@dataclass(frozen=True, eq=False)
class Option:
    """One way for a word to win: some `parses` with equal `marks` beat the rest of a contest.

    The contest is their tableau and, if the input is hidden, the word's parses in other tableaux.
    """

    word: int
    parses: tuple[int, ...]
    marks: Floats
    contest: Contest

    @cached_property
    def ercs(self) -> Ercs:
        return Ercs(self.contest.marks - self.marks)

    @cached_property
    def twins(self) -> list[int]:
        """The candidates with the same marks that are not parses, and so spoil every win."""
        differing = union(self.ercs.w) | union(self.ercs.l)
        tied = self.contest.candidates[list(members(self.ercs.rows & ~differing))].tolist()
        return sorted(set(tied) - set(self.parses))

    @cached_property
    def hopeless(self) -> bool:
        """Whether it loses or ties under every ranking."""
        return bool(self.ercs.demote(self.ercs.rows)[0] or self.twins)

    def comparisons(self) -> tuple[Ints, Floats]:
        """Return the losers, and their marks minus the winner's."""
        differences = self.contest.marks - self.marks
        losers = differences.any(axis=1)
        return self.contest.candidates[losers], differences[losers]


class Problem:
    """Options are numbered, and a set of them is an integer's bits.

    After the real options, each word has one more, which waives it. `of_word[w]` is the set of all
    its options. The `deleted` constraints assign no marks, but still pass on fixed rankings.
    """

    def __init__(self, grammar: Grammar, words: Sequence[Word], deleted: Iterable[int] = ()):
        self.grammar, self.words = grammar, words
        self.marks = np.array(grammar.marks, order="F")  # ERCs are read by column
        self.marks[:, list(deleted)] = 0
        self.fixed = fixed_rows(grammar.fixed_rankings, len(grammar.names))
        self.options: list[Option] = []
        spans = []
        for number, word in enumerate(words):
            start = len(self.options)
            self.options += self._options(number, word)
            spans.append(range(start, len(self.options)))
        if (cells := sum(option.contest.marks.size for option in self.options)) > CELLS:
            raise LimitReached(
                f"setting every parse against every rival takes {cells:,} comparisons of marks, "
                f"and the limit is {CELLS:,}; use fewer candidates."
            )
        self.of_word = [bits(span) | self.waiver(w) for w, span in enumerate(spans)]

    def waiver(self, word: int) -> int:
        return 1 << len(self.options) + word

    def waivers(self, options: int) -> list[int]:
        """Return the words whose waivers are in this set."""
        return list(members(options >> len(self.options)))

    def chosen(self, options: int) -> list[Option]:
        return [self.options[number] for number in members(options)]

    def _options(self, number: int, word: Word) -> list[Option]:
        alike: dict[bytes, list[int]] = {}
        for parse, row in zip(word.parses, self.marks[list(word.parses)] + 0.0, strict=True):
            alike.setdefault(row.tobytes(), []).append(parse)
        contests: dict[tuple[int, ...], Contest] = {}
        options = []
        for parses in alike.values():
            tableaux = word.tableaux
            if len(tableaux) > 1:
                tableaux = tuple(dict.fromkeys(map(self.grammar.tableau_of, parses)))
            if tableaux not in contests:
                contests[tableaux] = self._contest(word, tableaux)
            options.append(Option(number, tuple(parses), self.marks[parses[0]], contests[tableaux]))
        return options

    def _contest(self, word: Word, tableaux: tuple[int, ...]) -> Contest:
        spans = [self.grammar.starts[t : t + 2] for t in tableaux]
        if len(word.tableaux) == 1:
            return Contest(np.arange(*spans[0]), self.marks[slice(*spans[0])])
        candidates = np.unique(np.concatenate([word.parses, *(np.arange(*s) for s in spans)]))
        return Contest(candidates, self.marks[candidates])
