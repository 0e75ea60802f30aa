"""The OT typology, by ranking constraints from the top down in all tableaux at once.

All that matters about the top of a ranking is which candidates it leaves alive, so the k! rankings
fall into far fewer states. A state has one node, a set of survivors, for each tableau.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from math import factorial
from typing import Any

import numpy as np

from otk.analysis.limits import Clock, LimitReached
from otk.model.bits import Bools, bitsets
from otk.model.bounding import unbounded
from otk.model.grammar import Grammar, Ints

_INDEX: Any = np.int32  # half the memory of the usual integers
_Pairs = frozenset[tuple[int, int]]  # fixed rankings
_MOST_CONSTRAINTS = 1000  # Python does not print much more than 1000!
_CELLS = 1_000_000  # array cells handled at a time
_MOVES = 20_000_000  # the most cells in the table of moves
_PATIENCE = 10_000  # states allowed before any language is found
_STATES_PER_WINNER = 20  # a general search costs about this many for each language and tableau


class TooWide(LimitReached):
    """There are too many states, as when many constraints each rule out one candidate."""


class Walk:
    """States are numbered from the root, 0. `steps` has where each constraint leads from each.

    Where none leads anywhere, `ends` has the language.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.size = len(grammar.names)
        self.batch = max(1, _CELLS // (len(grammar.tableaux) * self.size))
        self.above = _above(grammar)
        self.rows = [unbounded(tableau.marks) for tableau in grammar.tableaux]
        # For each tableau and constraint, the sets of rows with equal marks, fewest marks first.
        self.levels = [
            [bitsets(column == np.unique(column)[:, None]) for column in tableau.marks[rows].T]
            for tableau, rows in zip(grammar.tableaux, self.rows, strict=True)
        ]
        self.nodes = [(t, (1 << len(rows)) - 1) for t, rows in enumerate(self.rows)]
        self.numbers = [{alive: t} for t, alive in self.nodes]
        self.root: Ints = np.arange(len(self.nodes), dtype=_INDEX)
        self.moves = np.full((len(self.nodes), self.size), -1, _INDEX)  # by node and constraint
        self.steps: list[dict[int, int]] = [{}]
        self.ends: dict[int, tuple[int, ...]] = {}
        self.seen: dict[bytes, int] = {}
        self.stack = [(0, self.root[None])]  # states with consecutive numbers, and the first

    def languages(self, clock: Clock, patient: bool = False) -> Iterator[tuple[int, ...]]:
        """Yield each new language, as the first of the optimal candidates of each tableau."""
        while self.stack:
            clock.left()
            allowed = _PATIENCE + _STATES_PER_WINNER * len(self.root) * len(self.ends)
            if len(self.seen) > allowed and not patient:
                raise TooWide("too many states.")
            first, states = self.stack[-1]
            after = self._after(states[: self.batch])
            self.stack.pop()
            if len(states) > self.batch:
                self.stack.append((first + self.batch, states[self.batch :]))
                states = states[: self.batch]
            active = (after != states[:, :, None]).any(axis=1)
            # An idle constraint can be ranked at any time, so only an active one holds up others.
            state, constraint = np.nonzero(active & ~(active @ self.above))
            children = np.ascontiguousarray(after[state, :, constraint])
            self._link((first + state).tolist(), constraint.tolist(), children)
            final = np.flatnonzero(~active.any(axis=1))
            languages = list(map(tuple, self._first(states[final]).tolist()))
            self.ends.update(zip((first + final).tolist(), languages, strict=True))
            yield from languages

    def volumes(self, clock: Clock) -> dict[tuple[int, ...], int]:
        """Count each language's total rankings that obey the fixed ones: its R-volume.

        A constraint that has no more to decide may stand anywhere, and each of the others is next
        equally often. So the n! rankings flow through the states, dividing evenly at each.
        """
        for _ in self.languages(clock, patient=True):  # there is no other way to count, so go on
            pass
        if self.size > _MOST_CONSTRAINTS:
            raise LimitReached(f"rankings are counted for up to {_MOST_CONSTRAINTS:,} constraints.")
        fixed = frozenset(self.grammar.fixed_rankings)

        @cache
        def choices(unmet: _Pairs) -> dict[int, _Pairs | None]:
            """Return what is left of them once each constraint is ranked; None if one breaks."""
            left = {high: frozenset(pair for pair in unmet if pair[0] != high) for high, _ in unmet}
            return {**left, **{low: None for _, low in unmet}}

        # By the number of constraints that still matter, which falls at every step.
        flows = [Counter[tuple[int, _Pairs]]() for _ in range(self.size + 1)]
        flows[-1][0, fixed] = factorial(self.size)
        while len(flows) > 1:
            for (state, unmet), rankings in flows.pop().items():
                clock.left()
                steps, held = self.steps[state], choices(unmet)
                if not (ways := steps.keys() | held.keys()):
                    flows[0][state, unmet] += rankings
                for c in ways:
                    if (left := held.get(c, unmet)) is not None:
                        after = steps.get(c, state)
                        mattering = len(self.steps[after].keys() | choices(left).keys())
                        flows[mattering][after, left] += rankings // len(ways)
        return {self.ends[state]: rankings for (state, _), rankings in flows[0].items()}

    def _link(self, parents: list[int], constraints: list[int], children: Ints) -> None:
        first, new = len(self.steps), []
        for i, (parent, c, child) in enumerate(zip(parents, constraints, children, strict=True)):
            number = self.seen.setdefault(blake2b(child, digest_size=16).digest(), len(self.steps))
            self.steps[parent][c] = number
            if number == len(self.steps):
                self.steps.append({})
                new.append(i)
        if new:
            self.stack.append((first, children[new]))

    def strata(self, languages: Ints) -> Ints:
        """Return each constraint's stratum in each language, by Recursive Constraint Demotion."""
        marks, every = self.grammar.marks, np.arange(self.size)
        fewest = marks[self._first(np.arange(len(self.nodes)))[self.moves], every]
        strata = np.full((len(languages), self.size), -1)
        for start in range(0, len(languages), self.batch):
            own = marks[languages[start : start + self.batch]]
            placed = strata[start : start + self.batch]
            states = np.tile(self.root, (len(own), 1))
            while (waiting := placed < 0).any():
                ready = waiting & (fewest[states] == own).all(axis=1) & ~(waiting @ self.above)
                placed[ready] = placed.max() + 1
                for c in np.flatnonzero(ready.any(axis=0)):
                    states[ready[:, c]] = self.moves[states[ready[:, c]], c]
        return strata

    def _after(self, states: Ints) -> Ints:
        """Return what each constraint makes of each state, as (states, tableaux, constraints)."""
        new = np.unique(states[self.moves[states, 0] < 0])
        moves = [self._moves(*self.nodes[node]) for node in new.tolist()]
        if len(self.nodes) * self.size > _MOVES:
            raise TooWide("too many sets of survivors.")
        if len(self.nodes) > len(self.moves):
            self.moves = np.pad(self.moves, ((0, len(self.nodes)), (0, 0)), constant_values=-1)
        if moves:
            self.moves[new] = moves
        return self.moves[states]

    def _moves(self, tableau: int, alive: int) -> list[int]:
        numbers, moves = self.numbers[tableau], []
        for levels in self.levels[tableau]:
            for level in levels:
                if best := alive & level:
                    break
            if best not in numbers:
                numbers[best] = len(self.nodes)
                self.nodes.append((tableau, best))
            moves.append(numbers[best])
        return moves

    def _first(self, nodes: Ints) -> Ints:
        """Return the first survivor of each node, numbered through the grammar."""
        distinct, where = np.unique(nodes, return_inverse=True)
        first = [
            self.grammar.starts[t] + self.rows[t][(alive & -alive).bit_length() - 1]
            for t, alive in map(self.nodes.__getitem__, distinct.tolist())
        ]
        return np.array(first, _INDEX)[where.reshape(nodes.shape)]


def _above(grammar: Grammar) -> Bools:
    """Return whether fixed rankings, directly or not, put constraint [i] above constraint [j]."""
    above = np.zeros((len(grammar.names),) * 2, bool)
    for high, low in grammar.fixed_rankings:
        above[high, low] = True
    for middle in {low for _, low in grammar.fixed_rankings}:
        above |= above[:, [middle]] & above[middle]
    return above
