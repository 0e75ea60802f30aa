"""What a grammar and the data say about the candidates of one input."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from otk.model import optima
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints, Tableau
from otk.model.language import Word


@dataclass(frozen=True)
class Standings:
    """Tableau `number` of a grammar and the `words` observed in it. Candidates are its rows.

    A directional constraint's marks only order the rows, so its `positions` are shown instead.
    The `preferred` rows win any tie that they are part of.
    """

    grammar: Grammar
    number: int
    words: Sequence[Word] = ()
    positions: Mapping[int, Sequence[str]] = field(default_factory=dict)
    preferred: Sequence[int] = ()

    @property
    def tableau(self) -> Tableau:
        return self.grammar.tableaux[self.number]

    @cached_property
    def strata(self) -> list[Ints]:
        return optima.strata(self.grammar.rankings)

    @cached_property
    def pooled(self) -> Floats:
        """The marks as (candidates, strata), since constraints with equal values act as one."""
        return np.column_stack([self.tableau.marks[:, s].sum(axis=1) for s in self.strata])

    @cached_property
    def harmonies(self) -> Floats:
        return -optima.penalties(*self._judged)

    @cached_property
    def probabilities(self) -> Floats:
        return optima.probabilities(*self._judged)

    @cached_property
    def optimal(self) -> list[int]:
        return [int(row) for row in optima.optima(*self._judged)]

    @cached_property
    def winners(self) -> list[int]:
        return [row for row in self.optimal if row in self.preferred] or self.optimal

    @property
    def _judged(self) -> tuple[Floats, Floats, Framework]:
        return self.tableau.marks, self.grammar.rankings, self.grammar.framework

    @cached_property
    def places(self) -> list[int]:
        """Each candidate's place, counted from the best."""
        keys = self.pooled.T[::-1] if self.grammar.framework == Framework.OT else [-self.harmonies]
        return [int(place) for place in np.argsort(np.lexsort(keys))]

    @cached_property
    def parses(self) -> list[list[int]]:
        """Each word's parses in this tableau, from the best down."""
        start, end = map(int, self.grammar.starts[self.number : self.number + 2])
        return [
            sorted(
                (p - start for p in word.parses if start <= p < end), key=self.places.__getitem__
            )
            for word in self.words
        ]

    @cached_property
    def observed(self) -> set[int]:
        return {row for parses in self.parses for row in parses}

    @cached_property
    def loser(self) -> int | None:
        """A winner that the data contradict, if there is one."""
        return next((row for row in self.winners if self.words and row not in self.observed), None)

    @cached_property
    def disputed(self) -> bool:
        """Whether the data are at odds with the winners. MaxEnt has a place for every form."""
        missed = any(parses[0] not in self.winners for parses in self.parses)
        return self.loser is not None or (missed and not self.grammar.framework.is_maxent)

    def fatal_stratum(self, row: int) -> int:
        """Return the stratum at which a candidate drops out: one past the last for a winner."""
        worse = self.pooled[row] != self.pooled[self.winners[0]]
        return int(worse.argmax()) if worse.any() else len(self.strata)

    def disagreements(self, rows: Iterable[int]) -> Iterator[Ints]:
        """Yield the strata of which some order would treat one of these rows differently."""
        marks = self.tableau.marks
        for row in rows:
            for stratum in self.strata[: self.fatal_stratum(row) + 1]:
                if (marks[row, stratum] < marks[self.winners[0], stratum]).any():
                    yield stratum

    @cached_property
    def witnesses(self) -> set[int]:
        """The rivals that justify the ranking: the best one for each highest W and highest L.

        In MaxEnt no rival is ruled out, so the likeliest matter most.
        """
        if self.grammar.framework.is_maxent:
            return set()
        excess = self.pooled - self.pooled[self.winners[0]]
        ws, ls = excess > 0, excess < 0
        rivals = {*np.flatnonzero(ws.any(axis=1) & ls.any(axis=1)).tolist()} - {*self.winners}
        conflicts = list(zip(ws.argmax(axis=1).tolist(), ls.argmax(axis=1).tolist(), strict=True))
        worst_first = sorted(rivals, key=self.places.__getitem__, reverse=True)
        return set({conflicts[row]: row for row in worst_first}.values())

    def relevant(self, limit: int) -> list[int]:
        """Return all rows or, if over `limit`, the winners, parses, witnesses and best rivals."""
        rows = range(len(self.places))
        if len(rows) <= limit:
            return list(rows)
        winners = set(self.winners)

        def standing(row: int) -> tuple[bool, bool, bool, int]:
            idle = row not in self.witnesses and row not in self.observed
            return row not in winners, row not in self.observed, idle, self.places[row]

        first = self.winners[0] if self.loser is None else self.loser
        needed = [first, *(parses[0] for parses in self.parses), *sorted(rows, key=standing)]
        return sorted(list(dict.fromkeys(needed))[:limit], key=standing)
