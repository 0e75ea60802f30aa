"""Data as a problem of choice: each word must win with one of its parses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from otk.analysis.ercs.comparisons import Comparisons
from otk.analysis.limits import CELLS, LimitReached
from otk.analysis.options import Space
from otk.model.bits import members, union
from otk.model.ercs import Ercs, fixed_rows
from otk.model.grammar import Floats, Grammar, Ints, Tableau
from otk.model.language import Word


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

    def __init__(
        self, grammar: Grammar, words: Sequence[Word], space: Space, deleted: Iterable[int] = ()
    ) -> None:
        arena = _arena(grammar.tableaux, tuple(deleted))
        self.grammar, self.words, self.space, self.marks = grammar, words, space, arena.marks
        self.ambiguous = any(len(word.parses) > 1 for word in words)
        self.fixed = fixed_rows(grammar.fixed_rankings, len(grammar.names))
        self.profiles: list[Profile] = []
        self.word: list[int] = []  # of each profile
        self.of_word = []
        for number, profiles in enumerate(map(arena.profiles, words)):
            self.of_word.append((1 << len(profiles)) - 1 << len(self.profiles))
            self.profiles += profiles
            self.word += [number] * len(profiles)
        if (cells := sum(profile.field.marks.size for profile in self.profiles)) > CELLS:
            raise LimitReached(
                f"setting every parse against every rival takes {cells:,} comparisons of marks, "
                f"and the limit is {CELLS:,}; use fewer candidates."
            )
        self.of_word = [own | self.waiver(w) for w, own in enumerate(self.of_word)]

    def waiver(self, word: int) -> int:
        return 1 << len(self.profiles) + word

    def waivers(self, profiles: int) -> list[int]:
        """Return the words whose waivers are in this set."""
        return list(members(profiles >> len(self.profiles)))

    def chosen(self, profiles: int) -> list[Profile]:
        return [self.profiles[number] for number in members(profiles)]

    def comparisons(self, numbers: Sequence[int]) -> Comparisons:
        """Return all that it takes for these profiles to win."""
        chosen = [self.profiles[number] for number in numbers]
        losers, rows = zip(*(profile.comparisons() for profile in chosen), strict=True)
        sizes = list(map(len, losers))
        words = np.repeat([self.word[number] for number in numbers], sizes)
        winners = np.repeat([profile.parses[0] for profile in chosen], sizes)
        every = np.concatenate([*rows, self.fixed])
        return Comparisons(self.grammar, words, winners, np.concatenate(losers), every)


class _Arena:
    """Works out each word's profiles once, since the languages of one grammar share words."""

    def __init__(self, tableaux: Sequence[Tableau], deleted: Sequence[int]) -> None:
        self.starts = np.cumsum([0, *(len(tableau.marks) for tableau in tableaux)])
        self.marks = np.empty((self.starts[-1], tableaux[0].marks.shape[1]), order="F")
        np.concatenate([tableau.marks for tableau in tableaux], out=self.marks)  # read by column
        self.marks[:, list(deleted)] = 0
        self.known: dict[tuple[int, ...], list[Profile]] = {}

    def profiles(self, word: Word) -> list[Profile]:
        if word.parses not in self.known:
            self.known[word.parses] = self._profiles(word)
        return self.known[word.parses]

    def _profiles(self, word: Word) -> list[Profile]:
        alike: dict[bytes, list[int]] = {}
        for parse, row in zip(word.parses, self.marks[list(word.parses)] + 0.0, strict=True):
            alike.setdefault(row.tobytes(), []).append(parse)
        fields: dict[tuple[int, ...], Field] = {}
        profiles = []
        for parses in alike.values():
            tableaux = word.tableaux
            if len(tableaux) > 1:
                tableaux = tuple(np.unique(self.starts.searchsorted(parses, "right") - 1).tolist())
            if tableaux not in fields:
                fields[tableaux] = self._field(word, tableaux)
            profiles.append(Profile(tuple(parses), self.marks[parses[0]], fields[tableaux]))
        return profiles

    def _field(self, word: Word, tableaux: tuple[int, ...]) -> Field:
        spans = [self.starts[t : t + 2] for t in tableaux]
        if len(word.tableaux) == 1:
            return Field(np.arange(*spans[0]), self.marks[slice(*spans[0])])
        candidates = np.unique(np.concatenate([word.parses, *(np.arange(*s) for s in spans)]))
        return Field(candidates, self.marks[candidates])


_arena = lru_cache(maxsize=1)(_Arena)
