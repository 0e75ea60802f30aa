"""Data as a problem of choice: each word must win with one of its parses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from otk.analysis.bits import bits, members, union
from otk.analysis.ercs.demotion import Ercs, fixed_rows
from otk.analysis.limits import CELLS, LimitReached
from otk.errors import OtkError
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Word


def ot_or_hg(grammar: Grammar, framework: str | None) -> Framework:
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
class Field:
    """Candidates, numbered through the grammar, and their marks."""

    candidates: Ints
    marks: Floats


@dataclass(frozen=True, eq=False)
class Profile:
    """One way for a word to win: some `parses` with equal `marks` beat the rest of a field.

    The field is their tableau and, if the input is hidden, the word's parses in other tableaux.
    """

    word: int
    parses: tuple[int, ...]
    marks: Floats
    field: Field

    @cached_property
    def ercs(self) -> Ercs:
        return Ercs(self.field.marks - self.marks)

    @cached_property
    def twins(self) -> list[int]:
        """The candidates with the same marks that are not parses, and so spoil every win."""
        differing = union(self.ercs.w) | union(self.ercs.l)
        tied = self.field.candidates[list(members(self.ercs.rows & ~differing))].tolist()
        return sorted(set(tied) - set(self.parses))

    @cached_property
    def hopeless(self) -> bool:
        """Whether it loses or ties under every ranking."""
        return bool(self.ercs.demote(self.ercs.rows)[0] or self.twins)

    def comparisons(self) -> tuple[Ints, Floats]:
        """Return the losers, and their marks minus the winner's."""
        differences = self.field.marks - self.marks
        losers = differences.any(axis=1)
        return self.field.candidates[losers], differences[losers]


class Problem:
    """Profiles are numbered, and a set of them is an integer's bits.

    After the real profiles, each word has one more, which waives it. `of_word[w]` is the set of all
    its profiles. The `deleted` constraints assign no marks, but still pass on fixed rankings.
    """

    def __init__(self, grammar: Grammar, words: Sequence[Word], deleted: Iterable[int] = ()):
        self.grammar, self.words = grammar, words
        self.marks = np.array(grammar.marks, order="F")  # ERCs are read by column
        self.marks[:, list(deleted)] = 0
        self.fixed = fixed_rows(grammar.fixed_rankings, len(grammar.names))
        self.profiles: list[Profile] = []
        spans = []
        for number, word in enumerate(words):
            start = len(self.profiles)
            self.profiles += self._profiles(number, word)
            spans.append(range(start, len(self.profiles)))
        if (cells := sum(profile.field.marks.size for profile in self.profiles)) > CELLS:
            raise LimitReached(
                f"setting every parse against every rival takes {cells:,} comparisons of marks, "
                f"and the limit is {CELLS:,}; use fewer candidates."
            )
        self.of_word = [bits(span) | self.waiver(w) for w, span in enumerate(spans)]

    def waiver(self, word: int) -> int:
        return 1 << len(self.profiles) + word

    def waivers(self, profiles: int) -> list[int]:
        """Return the words whose waivers are in this set."""
        return list(members(profiles >> len(self.profiles)))

    def chosen(self, profiles: int) -> list[Profile]:
        return [self.profiles[number] for number in members(profiles)]

    def _profiles(self, number: int, word: Word) -> list[Profile]:
        alike: dict[bytes, list[int]] = {}
        for parse, row in zip(word.parses, self.marks[list(word.parses)] + 0.0, strict=True):
            alike.setdefault(row.tobytes(), []).append(parse)
        fields: dict[tuple[int, ...], Field] = {}
        profiles = []
        for parses in alike.values():
            tableaux = word.tableaux
            if len(tableaux) > 1:
                tableaux = tuple(dict.fromkeys(map(self.grammar.tableau_of, parses)))
            if tableaux not in fields:
                fields[tableaux] = self._field(word, tableaux)
            profiles.append(Profile(number, tuple(parses), self.marks[parses[0]], fields[tableaux]))
        return profiles

    def _field(self, word: Word, tableaux: tuple[int, ...]) -> Field:
        spans = [self.grammar.starts[t : t + 2] for t in tableaux]
        if len(word.tableaux) == 1:
            return Field(np.arange(*spans[0]), self.marks[slice(*spans[0])])
        candidates = np.unique(np.concatenate([word.parses, *(np.arange(*s) for s in spans)]))
        return Field(candidates, self.marks[candidates])
