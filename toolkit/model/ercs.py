"""Elementary Ranking Conditions and Recursive Constraint Demotion (Tesar & Smolensky 2000).

A comparison is a row of differences: a loser's marks minus the winner's. A constraint is W where
that is positive and L where it is negative, and the row's ERC says that some W dominates every L.
"""

from collections.abc import Callable, Iterable
from copy import copy
from typing import Self

import numpy as np

from otk.model.bits import bits, bitsets, members, union
from otk.model.grammar import Floats

Chooser = Callable[[list[int], int, int], list[int]]


def fixed_rows(pairs: Iterable[tuple[int, int]], size: int) -> Floats:
    """Return (higher, lower) rankings as comparisons, which is what they are in OT and HG alike."""
    pairs = list(pairs)
    rows = np.zeros((len(pairs), size))
    for row, (high, low) in zip(rows, pairs, strict=True):
        row[high], row[low] = 1, -1
    return rows


class Ercs:
    """For each constraint, the set of rows in which it is W, and the set in which it is L."""

    def __init__(self, differences: Floats) -> None:
        self.w, self.l = bitsets(differences.T > 0), bitsets(differences.T < 0)
        self.rows = (1 << len(differences)) - 1
        self.demoted = [c for c, rows in enumerate(self.l) if rows]

    def strata(self, choose: Chooser = lambda free, pending, level: free) -> list[list[int]]:
        """Rank the constraints, by default each as high as it can be. Any that cannot be are left.

        `choose` picks a stratum from the constraints that prefer no loser in the pending rows.
        """
        strata: list[list[int]] = []
        pending, waiting = self.rows, list(range(len(self.w)))
        while free := [c for c in waiting if not pending & self.l[c]]:
            strata.append(choose(free, pending, len(strata)))
            waiting = sorted(set(waiting).difference(strata[-1]))
            pending &= ~union(self.w[c] for c in strata[-1])
        return strata

    def demote(self, rows: int, withheld: int = 0) -> tuple[int, int]:
        """Place every constraint that `rows` allow, save the `withheld`.

        Return the other constraints that could not be placed, and the rows not accounted for.
        """
        waiting: Iterable[int] = (c for c in range(len(self.w)) if not withheld >> c & 1)
        while True:
            blocked, before = [], rows
            for c in waiting:
                if rows & self.l[c]:
                    blocked.append(c)
                elif not (rows := rows & ~self.w[c]):
                    return 0, 0
            if not blocked or rows == before:
                return bits(blocked), rows
            waiting = blocked

    def without(self, constraints: Iterable[int], rows: int) -> Self:
        """Return a copy in which these constraints have no preference in these rows."""
        other = copy(self)
        other.w, other.l = list(self.w), list(self.l)
        for c in constraints:
            other.w[c] &= ~rows
            other.l[c] &= ~rows
        return other

    def unwinnable(self) -> int:
        """Return the rows with an L but no W, whose loser harmonically bounds the winner."""
        return union(self.l) & ~union(self.w)

    def contradiction(self) -> list[int]:
        """Return a few rows that no ranking satisfies together: none, if one satisfies all."""
        stuck, pending = self.demote(self.rows)
        return sorted({next(members(pending & self.l[c])) for c in members(stuck)})
