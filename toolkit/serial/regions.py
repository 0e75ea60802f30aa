"""Sets of grammars, described by the comparisons that they satisfy.

Each distinct comparison gets a number when it is first met, and a set of them is an integer's bits.
"""

from collections.abc import Sequence
from math import factorial, prod
from typing import Protocol

import numpy as np

from otk.analysis.limits import Clock
from otk.model.bits import members, union
from otk.model.ercs import Ercs
from otk.model.grammar import Floats


class Regions(Protocol):
    def numbered(self, differences: Floats) -> int:
        """Return the set of these comparisons, less those that every grammar satisfies."""

    def allows(self, rows: int, more: int) -> bool:
        """Tell whether a grammar satisfies both sets, given that one satisfies the first."""


class RankingRegions(Ercs):
    """A growing table of ERCs."""

    def __init__(self, columns: Sequence[range]) -> None:
        super().__init__(np.empty((0, columns[-1].stop)))
        self.columns, self.numbers = columns, dict[bytes, int]()
        self.counts = {0: prod(factorial(len(level)) for level in columns)}

    def numbered(self, differences: Floats) -> int:
        rows = 0
        for signs in np.sign(differences[(differences < 0).any(axis=1)]).astype(np.int8):
            if (key := signs.tobytes()) not in self.numbers:
                self.numbers[key] = row = 1 << len(self.numbers)
                for c, sign in enumerate(signs.tolist()):
                    if sign:
                        (self.w if sign > 0 else self.l)[c] |= row
            rows |= self.numbers[key]
        return rows

    def allows(self, rows: int, more: int) -> bool:
        return not more & ~rows or not self.demote(rows | more)[1]

    def volume(self, rows: int, clock: Clock) -> int:
        """Return the number of ways to rank every level so that the rows are satisfied."""
        count = every = self.counts[0]
        for level in self.columns:
            count = count * self._count(rows & union(self.l[c] for c in level), clock) // every
        return count

    def _count(self, rows: int, clock: Clock) -> int:
        """Of the constraints that the rows mention, each is as likely to be the highest."""
        if rows not in self.counts:
            clock.left()
            mentioned = total = 0
            for wins, losses in zip(self.w, self.l, strict=True):
                if rows & losses:
                    mentioned += 1
                elif rows & wins:
                    mentioned += 1
                    total += self._count(rows & ~wins, clock)
            self.counts[rows] = total // mentioned
        return self.counts[rows]


class WeightRegions:
    """A growing table of differences in marks, for positive weights.

    Most questions are answered by weights or a contradiction that an earlier one turned up.
    """

    def __init__(self, size: int) -> None:
        self.table, self.numbers = np.empty((0, size)), dict[bytes, int]()
        self.witnesses = {0: np.ones(size)}
        self.contradictions: dict[int, list[int]] = {}

    def numbered(self, differences: Floats) -> int:
        rows = 0
        for row in differences[(differences < 0).any(axis=1)]:
            number = self.numbers.setdefault(row.tobytes(), len(self.numbers))
            if number == len(self.table):
                self.table = np.vstack([self.table, np.zeros((number + 1, len(row)))])
            self.table[number] = row
            rows |= 1 << number
        return rows

    def allows(self, rows: int, more: int) -> bool:
        from otk.analysis.ercs.weights import SLACK, weigh  # late, as scipy is slow to import

        both, known = rows | more, self.contradictions.setdefault(more, [])
        if both in self.witnesses:
            return True
        for place, contradiction in enumerate(known):
            if contradiction & both == contradiction:
                known.insert(0, known.pop(place))  # the next question is likely to be similar
                return False
        weights = self.witnesses.get(rows)
        if weights is None or (self.table[list(members(more))] @ weights).min() < SLACK:
            numbers = list(members(both))
            weights, blamed = weigh(self.table[numbers])
            if weights is None:
                known.insert(0, union(1 << numbers[row] for row in blamed.tolist()))
                return False
        self.witnesses[both] = weights
        return True
